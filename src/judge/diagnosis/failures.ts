import { asksForV2 } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { advertises, SETTING_METHODS, SETUP_METHODS } from "../../protocol/methods.js";
import { detailsOf, isCircumstantial, needsLogin } from "../../session/agent-words.js";
import { isLockedOut, modelBehaved, ranFreely, wentToOtherModel } from "../../session/turn-facts.js";
import type { ClientRequest, Conversation, Exchange, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { errorIsExcused } from "./excuses.js";

/** How a request ended without a result, as the end of a sentence about it. */
export function failureOf({ ending, error, connection, receipt }: Exchange): string | undefined {
  if (ending === "error" && error)
    return `${receipt ? "ended" : "was answered"} with error ${error.code} ${show(detailsOf(error), 240)}`;
  const silence = receipt ? "got its receipt, and no idle" : "got no reply";
  if (ending === "timeout" || ending === "garbled") return silence;
  return ending === "exit" ? `${silence}: the agent ${connection.exit?.how}` : undefined;
}

/** An error reply that nothing but the agent explains, to a request that the client got right. */
export function wasRefused({ ending, error, wellFormed }: ClientRequest): boolean {
  return ending === "error" && wellFormed && error !== undefined && !isCircumstantial(error);
}

/** Whether the client gave the agent a reason to answer a prompt with an error. */
function wasMadeToFail(turn: Turn): boolean {
  const { disturbedBy, error, permissions, connection } = turn;
  if (!modelBehaved(turn) || isLockedOut(turn) || disturbedBy === "overlap" || disturbedBy === "eof") return true;
  // A prompt just ahead of a close may find its session gone.
  if (disturbedBy === "close" && turn.refusal && error?.code === ERROR.notFound) return true;
  // A slash command may need what the run does not give it, such as an account.
  if (wentToOtherModel(turn) || (turn.command && turn.modelCalls.length === 0)) return true;
  if (disturbedBy === "cancel-request" && error?.code === ERROR.cancelled) return true;
  // No terminal is served, also where one is offered to see whether the agent wants it.
  if (connection.offered?.terminal && turn.effects.length > 0) return true;
  return permissions.some(
    ({ answer }) => answer === "error" || answer === "unoffered" || (answer === "cancelled" && !turn.cancel),
  );
}

/** Whether a sound agent, with all that it needs, has no reason to refuse this request. */
function mustSucceed({
  method,
  params,
  mistake,
  wellFormed,
  sessionState,
  connection,
  error,
  turn,
}: ClientRequest): boolean {
  if (turn) return !wasMadeToFail(turn);
  if (mistake || !wellFormed) return false;
  if (method === "initialize" && params.protocolVersion === 1 && asksForV2(error)) return false;
  // An agent that speaks v2 may refuse an offer that lacks v2's `info`.
  if (method === "initialize") return params.protocolVersion === 1 || params.info !== undefined;
  if (SETUP_METHODS.includes(method)) return true;
  if (!advertises(connection.features, method)) return false;
  if (method === "session/close") return sessionState === "active";
  // An agent may turn a title down.
  if (method === "session/set_title" && (error?.code === ERROR.invalidParams || sessionState === "deleted"))
    return false;
  // A session from before the trace may well be gone.
  return sessionState !== "unknown" || (error?.code !== ERROR.notFound && error?.code !== ERROR.invalidParams);
}

/** Whether a request that gave no result ended as it should have, given what the client did. */
export function endedAsExpected(request: ClientRequest, { header }: Conversation): boolean {
  const { ending, error, timeout, gaveUpAt, repliedAt, connection, at, turn, mistake } = request;
  if (!request.wellFormed && !request.probe) return true;
  const loggedInLater = error && needsLogin(error) && (connection.authenticatedAt?.event ?? 0) > at.event;
  const isRightError = (): boolean => loggedInLater === true || !mustSucceed(request);
  if (ending === "error") return isRightError();
  if (timeout) return timeout.brief && repliedAt !== undefined && (!error || isRightError());
  if (ending !== "abandoned") return false;
  // A scenario that leaves a request open has chosen to. Another client's leaving shows nothing either way.
  if (!gaveUpAt) return header?.scenario !== undefined;
  return (
    mistake === "before-initialize" ||
    mistake === "unknown-auth-method" ||
    repliedAt !== undefined ||
    (turn !== undefined && !modelBehaved(turn))
  );
}

/** Whether a prompt that the client let run got an error that neither the client nor the agent's surroundings explain. */
export function failedOnItsOwn(turn: Turn, conversation: Conversation): boolean {
  return turn.ending === "error" && ranFreely(turn) && !wasMadeToFail(turn) && !errorIsExcused(turn, conversation);
}

/** Whether an earlier turn of the trace worked, so that what was special about this one can be why it failed. */
export function hasControl({ previous, at }: Turn, { turns: [first] }: Conversation): boolean {
  const workedUntilCancelled = previous?.cancel !== undefined && previous.outputs + previous.modelCalls.length > 0;
  return workedUntilCancelled || [previous, first].some((other) => other?.stopReason && other.at.event < at.event);
}

/** A request of a first try that the scenario's second try stands in for. */
export function isSuperseded({ connection, method, turn }: ClientRequest): boolean {
  return connection.superseded === true && !turn && [...SETUP_METHODS, ...SETTING_METHODS].includes(method);
}
