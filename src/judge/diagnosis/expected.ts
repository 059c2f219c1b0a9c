// The failures that the client itself calls for.

import { asksForV2 } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { advertises, COMPACT_COMMAND, SETUP_METHODS } from "../../protocol/methods.js";
import { MISTAKES, type Mistake } from "../../protocol/probes.js";
import { keptGettingCallsWrong } from "../../session/odd-calls.js";
import { isLockedOut, modelBehaved, wentToOtherModel } from "../../session/turn-facts.js";
import type { ClientRequest, Conversation, Turn } from "../../session/types.js";
import { needsLogin } from "./agent-words.js";

/** Whether only a client that breaks the protocol could have brought about what came of a request. A crash is too much even for that. */
export function tookIllegalClient({ mistake, follows, ending }: ClientRequest): boolean {
  const causes = [mistake, ending === "result" ? undefined : follows];
  return ending !== "exit" && causes.some((cause) => MISTAKES[cause as Mistake]?.isIllegal);
}

/** A prompt for a session whose load or resume had not been answered. */
const wasPremature = ({ afterRestore, at }: Turn): boolean =>
  afterRestore !== undefined && (afterRestore.repliedAt?.event ?? at.event) >= at.event;

/** Whether the client gave the agent a reason to answer a prompt with an error. */
function wasMadeToFail(turn: Turn): boolean {
  const { disturbedBy, error, permissions } = turn;
  if (!modelBehaved(turn) || isLockedOut(turn) || disturbedBy === "overlap" || disturbedBy === "eof") return true;
  if (keptGettingCallsWrong(turn)) return true;
  // A prompt just ahead of a close may find its session gone.
  if (disturbedBy === "close" && turn.refusal && error?.code === ERROR.notFound) return true;
  // A slash command may need what the run does not give it, such as an account.
  if (wentToOtherModel(turn) || (turn.command && turn.modelCalls.length === 0)) return true;
  // The scripted model's few words need not pass for a summary.
  if (turn.command === COMPACT_COMMAND && turn.script) return true;
  if (disturbedBy === "cancel-request" && error?.code === ERROR.cancelled) return true;
  // An agent may fail what it asked a form for, unless that is filled in.
  if (turn.lackedTerminal || turn.forms.some(({ action }) => action !== "accept" && !turn.cancel)) return true;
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
  if (turn) return !wasMadeToFail(turn) && !(mistake && MISTAKES[mistake].code);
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
  if (turn && wasPremature(turn) && ending !== "result" && ending !== "exit") return true;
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
    mistake === "unasked-login" ||
    repliedAt !== undefined ||
    (turn !== undefined && !modelBehaved(turn))
  );
}
