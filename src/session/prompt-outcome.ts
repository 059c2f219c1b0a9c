// What came of a prompt. One that must be refused begins no turn, and an agent may work on it all the same.
import type { RpcError } from "../protocol/jsonrpc.js";
import { stringAt } from "../support/json.js";
import type { ClientRequest, ObservedSession, Turn } from "./types.js";

const sessionOf = ({ connection, params }: ClientRequest): ObservedSession | undefined =>
  connection.sessions.get(stringAt(params, "sessionId") ?? "");

/** Nothing until the agent has finished with it, in time or not. */
export function outcomeOf(request: ClientRequest, turn?: Turn): { stopReason?: string; error?: RpcError } | undefined {
  const { repliedAt, error, result, connection, at } = request;
  if (!repliedAt || error) return error && { error };
  if (turn) return { stopReason: turn.givenStopReason };
  if (connection.version === 1) return { stopReason: stringAt(result, "stopReason") };
  const work = sessionOf(request)?.work;
  return work?.state === "idle" && work.at.event > at.event ? { stopReason: work.stopReason } : undefined;
}

export function answerTo(request: ClientRequest, turn?: Turn): string {
  if (turn) return turn.text;
  const since = sessionOf(request)?.transcript.items.filter(({ at }) => at.event > request.at.event) ?? [];
  return since.map(({ type, text }) => (type === "agent" ? text : "")).join("");
}
