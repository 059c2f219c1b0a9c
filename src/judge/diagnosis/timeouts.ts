// Whether a deadline that ran out can be held against the agent.

import { isLogin, SETUP_METHODS } from "../../protocol/methods.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { hasOpenToolCall, modelBehaved, permissionWithheld, wasAnswered } from "../../session/turn-facts.js";
import type { ClientRequest, Conversation, Exchange, Timeout, Turn } from "../../session/types.js";
import { type Guess, guessAt, speaksOfLogin } from "./agent-words.js";

type Wait = "hang" | "busy" | "client-wait" | "login" | "no-model";

export function reasonForTimeout(
  request: ClientRequest,
  timeout: Timeout,
  conversation: Conversation,
): { reason: Wait } | Guess {
  const { turn, method, mistake } = request;
  // An agent that waits for a silent MCP server has a deadline of its own, which may be longer than ours.
  if (timeout.waitingOnClient || mistake === "mcp-broken") return { reason: "client-wait" };
  // It was told to stop, whatever it was waiting for.
  if (turn && (turn.cancel || turn.gaveUpAt || turn.disturbedBy === "close")) return { reason: "hang" };
  if (wasQueued(request)) return { reason: "busy" };
  if (turn) {
    const mayLackModel = conversation.proven !== "model" && turn.modelCalls.length === 0;
    const guess = mayLackModel ? guessAt([...turn.text.split("\n"), ...timeout.stderrSince]) : undefined;
    return guess ?? { reason: waitOf(turn, timeout, conversation) };
  }
  const words =
    SETUP_METHODS.includes(method) && !conversation.proven ? timeout.stderr.findLast(speaksOfLogin) : undefined;
  return words ? { reason: "login", words } : { reason: isLogin(method) ? "login" : "hang" };
}

/** Whether it waited behind other turns, and either got its reply in the end or was not given the time. */
function wasQueued({ timeout, repliedAt, connection }: Exchange): boolean {
  const leftAt = connection.stdinClosedAt ?? timeout?.at;
  const endedLate = (turn: Turn): boolean =>
    !wasAnswered(turn) || awakeBetween(turn.endedAt ?? turn.at, leftAt) < PATIENCE.catchingUp;
  return timeout?.behind.some((turn) => repliedAt || endedLate(turn)) === true;
}

function waitOf(turn: Turn, timeout: Timeout, { proven, servesModel }: Conversation): Wait {
  const wasTalking = timeout.silentMs < timeout.waitedMs / 2;
  const lastCall = turn.modelCalls.findLast(({ at }) => at.event < timeout.at.event);
  if (lastCall) {
    if ((lastCall.endedAt?.event ?? Number.POSITIVE_INFINITY) > timeout.at.event) return "client-wait";
    if (!modelBehaved(turn)) return "no-model";
    if (turn.childCalls.some(({ endedAt }) => !endedAt || endedAt.event > timeout.at.event)) return "client-wait";
    // Only a tool that was let run, and is not one of the harness's quick ones, can explain the wait.
    const mayBeTool = lastCall.serves === "tools" && !permissionWithheld(turn) && turn.effects.length === 0;
    return mayBeTool && (hasOpenToolCall(turn) || wasTalking) ? "busy" : "hang";
  }
  // One that ignored the cancel that followed too was not merely waiting.
  if (proven === "model" || timeout.answered !== "late") return "hang";
  if (turn.outputs === 0) return servesModel && proven ? "hang" : "no-model";
  return wasTalking || turn.toolCalls.some((call) => call.status === "in_progress") ? "busy" : "hang";
}
