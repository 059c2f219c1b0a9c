// Why a request's failure cannot be held against the agent. An excuse is no pass: it leaves the run inconclusive.

import { isLogin, SETUP_METHODS } from "../../protocol/methods.js";
import {
  isCircumstantial,
  speaksOfLogin,
  speaksOfModelTrouble,
  speaksOfOtherCopy,
  speaksOfSetup,
} from "../../session/agent-words.js";
import { hasOpenToolCall, modelBehaved, permissionWithheld, wasAnswered } from "../../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Conversation, Exchange, Turn } from "../../session/types.js";

const TIME_TO_CATCH_UP_MS = 1500;

/** `busy`: it was still at work. `client`: it was waiting for the client, or for a reply that the harness held. */
export type TimeoutExcuse = "login" | "model" | "busy" | "client";

/** An agent that has used the scripted model has no provider to blame. A clash with its own copies has a rule of its own. */
export function errorIsExcused({ error }: Turn, { proven }: Conversation): boolean {
  return error !== undefined && (speaksOfOtherCopy(error) || (proven !== "model" && isCircumstantial(error)));
}

/** An agent that quit at once, saying that it has no account or no model, has not crashed. */
export function quitForSetup({ exit, stderr }: AgentProcess, { turns, proven }: Conversation): boolean {
  return (
    exit?.unprompted === true && !proven && speaksOfSetup(stderr.join("\n")) && !turns.some((turn) => turn.outputs > 0)
  );
}

export function excuseForTimeout(request: ClientRequest, conversation: Conversation): TimeoutExcuse | undefined {
  const { timeout, turn, method } = request;
  if (!timeout) return undefined;
  if (turn) return excuseForTurn(turn, conversation);
  // An agent that waits for a silent MCP server has a deadline of its own, which may be longer than ours.
  if (timeout.waitingOnClient || request.mistake === "mcp-broken") return "client";
  if (wasQueued(request)) return "busy";
  const mayAwaitLogin =
    SETUP_METHODS.includes(method) && !conversation.proven && speaksOfLogin(timeout.stderr.join("\n"));
  return isLogin(method) || mayAwaitLogin ? "login" : undefined;
}

/** Whether it waited behind other turns, and either got its reply in the end or was not given the time. */
function wasQueued({ timeout, repliedAt, connection }: Exchange): boolean {
  const leftAt = connection.stdinClosedAt?.t ?? timeout?.at.t ?? 0;
  const endedLate = (turn: Turn): boolean =>
    !wasAnswered(turn) || leftAt - (turn.endedAt?.t ?? 0) < TIME_TO_CATCH_UP_MS;
  return timeout?.behind.some((turn) => repliedAt || endedLate(turn)) === true;
}

/** Whether a turn's time ran out, and nothing explains that. */
export const hung = (turn: Turn, conversation: Conversation): boolean =>
  turn.timeout !== undefined && !excuseForTurn(turn, conversation);

function excuseForTurn(turn: Turn, { proven, servesModel }: Conversation): TimeoutExcuse | undefined {
  const { timeout } = turn;
  if (!timeout) return undefined;
  if (timeout.waitingOnClient) return "client";
  // It was told to stop, whatever it was waiting for.
  if (turn.cancel || turn.gaveUpAt || turn.disturbedBy === "close") return undefined;
  if (wasQueued(turn)) return "busy";
  const wasTalking = timeout.silentMs < timeout.waitedMs / 2;
  const lastCall = turn.modelCalls.findLast(({ at }) => at.event < timeout.at.event);
  if (lastCall) {
    if ((lastCall.endedAt?.event ?? Number.POSITIVE_INFINITY) > timeout.at.event) return "client";
    if (!modelBehaved(turn)) return "model";
    if (turn.childCalls.some(({ endedAt }) => !endedAt || endedAt.event > timeout.at.event)) return "client";
    // Only a tool that was let run, and is not one of the harness's quick ones, can explain the wait.
    const mayBeTool = lastCall.serves === "tools" && !permissionWithheld(turn) && turn.effects.length === 0;
    return mayBeTool && (hasOpenToolCall(turn) || wasTalking) ? "busy" : undefined;
  }
  if (proven === "model") return undefined;
  const words = [turn.text, ...timeout.stderrSince].join("\n");
  if (speaksOfModelTrouble(words) || speaksOfLogin(words)) return "model";
  // It ignored the cancel that followed too, so it was not merely waiting.
  if (timeout.answered !== "late") return undefined;
  if (turn.outputs === 0) return servesModel && proven ? undefined : "model";
  return wasTalking || turn.toolCalls.some((call) => call.status === "in_progress") ? "busy" : undefined;
}
