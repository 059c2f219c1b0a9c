import { speaksOfBeingBusy, wordsOf } from "../judge/diagnosis/agent-words.js";
import { hung, wasExpected, wasRefused } from "../judge/diagnosis/diagnosis.js";
import { failedOnItsOwn, hasControl } from "../judge/diagnosis/turn-damage.js";
import { failureOf } from "../judge/diagnosis/words.js";
import type { RuleContext } from "../judge/engine/rule.js";
import type { Severity } from "../judge/engine/severity.js";
import { isOn } from "../protocol/accessors.js";
import { nameOfFeature } from "../protocol/handshake.js";
import { ERROR } from "../protocol/jsonrpc.js";
import type { Mistake } from "../protocol/probes.js";
import { MISTAKES } from "../protocol/probes.js";
import { modelEndingOf } from "../session/model-endings.js";
import type { Listeners } from "../session/signals.js";
import { wasAnswered } from "../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Conversation, Turn } from "../session/types.js";
import type { JsonObject } from "../support/json.js";
import { show } from "../support/text.js";
import { tiesOfWrongEnding } from "./origins.js";

/** A hang, unless the wait was a brief one that the reply outlasted. */
export function isHang(request: ClientRequest, conversation: Conversation): boolean {
  return hung(request, conversation) && !wasExpected(request, conversation);
}

/** A crash or a hang is an error, unless the client broke the protocol badly enough to have caused it. */
export function severityOfFailure({ mistake, follows, wellFormed, probe }: Partial<ClientRequest>): Severity {
  if (wellFormed === false && !probe) return "note";

  const worst = [mistake, follows].map((cause) => MISTAKES[cause as Mistake]?.worst);
  return worst[0] ?? worst[1] ?? "error";
}

/** Says so where only an earlier scenario showed that the agent can do a turn at all. */
export function rerunNeedsOf({ modelCalls }: Turn, { provenBy, proven }: Conversation): string | undefined {
  if (modelCalls.length > 0 || !proven || provenBy === "trace") return undefined;
  return "If that is inconclusive, add --only turn/text, which shows that the agent's model works.";
}

/** A sound request should succeed, provided that the agent advertises `feature`. */
export function expectSuccess(
  { report, pass, conversation }: RuleContext,
  request: ClientRequest,
  subject: string,
  feature?: string,
  severity?: Severity,
): void {
  const { method, result, connection, at, endedAt } = request;
  if (feature && !isOn(connection.features, feature)) return;
  const isMissing = feature !== undefined && request.error?.code === ERROR.methodNotFound;
  const name = nameOfFeature(feature ?? "", connection.version);
  if (result) pass();
  else if (wasRefused(request, conversation))
    report({
      subject,
      severity,
      message: `${method} ${failureOf(request)}${isMissing ? `, though the agent advertises ${name}` : ""}.`,
      fix: isMissing ? `Add a handler for ${method}, or stop advertising ${name}.` : undefined,
      evidence: [at, endedAt],
      fields: ["/error"],
      failed: [request],
    });
}

/** Whether the outcome of a session/new can be put down to what was special about it. Another client's may be anything. */
export function isForItsParams({ result, error }: ClientRequest, { header }: Conversation): boolean {
  return result !== undefined || header?.scenario !== undefined || error?.code === ERROR.invalidParams;
}

/** An error by which the agent says that the prompt came at the wrong time, and which no failure of a model gives. */
export const wasTurnedAway = ({ error, modelCalls, previous }: Turn): boolean =>
  error?.code === ERROR.invalidRequest && modelCalls.length === 0 && previous !== undefined;

/** Whether a prompt's error can be put down to what it held: another turn worked, and nothing else was wrong. */
export function failedForItsContent(turn: Turn, conversation: Conversation): boolean {
  const isOtherwisePlain = turn.permissions.length === 0 && turn.error !== undefined && !speaksOfBeingBusy(turn.error);
  const pointsAtContent = hasControl(turn, conversation) || turn.error?.code === ERROR.invalidParams;
  return conversation.proven !== undefined && pointsAtContent && isOtherwisePlain && failedOnItsOwn(turn, conversation);
}

/** Whatever reason the agent gives, its user has picked from its own list and got an error. */
export function judgeDeclined(context: RuleContext, request: ClientRequest): void {
  const { method, params, error, during, at, endedAt, session } = request;
  const badChoiceAt = session?.badChoiceAt;
  if (error?.code === ERROR.methodNotFound) expectSuccess(context, request, "refused", undefined, during && "warning");
  else if (wasRefused(request, context.conversation))
    context.report({
      subject: "refused",
      // No client that keeps to the list would have got there.
      severity: badChoiceAt ? "note" : "warning",
      message: `For ${show(params.modeId ?? params.value)}, which the agent offers, ${method} ${failureOf(request)}.${badChoiceAt ? " It had just accepted a choice that it does not offer." : ""}`,
      fix: "Take the choices that you offer and those that you accept from one list, and offer only what can be chosen.",
      evidence: [badChoiceAt, at, endedAt],
      failed: [request],
    });
}

/** A request should be read and get a reply; which reply does not matter. */
export function expectReply(
  { report, pass, conversation }: RuleContext,
  request: ClientRequest,
  subject: string,
  what: string,
): void {
  const { ending, error, connection, turn, at, endedAt } = request;
  // A turn can go on for many reasons.
  const isLost = ending === "timeout" && !turn && isHang(request, conversation);
  const diedOnIt = ending === "exit" && connection.exit?.awaited === request;
  if (isLost || diedOnIt || error?.code === ERROR.parse)
    report({
      subject,
      message: `${what} ${failureOf(request)}.`,
      evidence: [at, endedAt],
      stderr: [...connection.stderr],
      failed: [request],
    });
  else if (wasAnswered(request)) pass();
}

/** If the scripted model ended the turn in one of these ways, that should reach the client. */
export function expectEnding({ report, pass, notExercised }: RuleContext, turn: Turn, kinds: RegExp): void {
  const ending = modelEndingOf(turn);
  if (!ending || !kinds.test(ending.kind)) return;
  const { kind, description, got, expected, right, unjudged, call } = ending;
  const quoted = (outcome: string): string => (outcome.includes(" ") ? outcome : show(outcome));
  const situation = turn.modelCalls.some(({ calls }) => calls) ? `${kind} after tools` : kind;
  if (right) pass(situation);
  else if (!wasAnswered(turn))
    notExercised(
      `the model ${description}, but ${unjudged ? "the agent was still trying when the turn was given up" : "the prompt was never answered"}`,
    );
  else
    report({
      subject: kind,
      situation,
      message: `The model ${description}, but the turn ended with ${quoted(got)}. Expected ${quoted(expected)}.`,
      ...tiesOfWrongEnding(ending, turn),
      evidence: [call.at, turn.endedAt],
      failed: [turn],
      cause: [turn.invalid ? turn.repliedAt : undefined],
    });
}

/** The words of a fix that differs between the versions. Nothing leaves it to the rule's own. */
export const inV1 = <Words>({ connection }: { connection: AgentProcess }, words: Words): Words | undefined =>
  connection.version === 1 ? words : undefined;

/** Listens wherever the agent gives `modes` or `configOptions`. */
export function onSettings(listener: (state: JsonObject) => void): Listeners {
  return {
    settled: ({ result, resultInvalid, mistake }) =>
      result && !resultInvalid && !mistake?.startsWith("unknown-") && listener(result),
    update: ({ kind, body }) => kind === "config_option_update" && listener(body),
  };
}

const OF_BAD_REQUEST = /invalid|unsupported|must be|\b400\b/i;

/** Without the scripted model, the error of an `idle` may itself say that the turn had a stop reason of its own. */
export function expectNoErrorFor(
  { report }: RuleContext,
  turn: Turn,
  words: RegExp,
  subject: string,
  due: string,
): void {
  const { error, receipt, modelCalls, at, endedAt } = turn;
  if (!error || !receipt || modelCalls.length > 0 || !words.test(wordsOf(error)) || OF_BAD_REQUEST.test(wordsOf(error)))
    return;
  report({
    subject,
    message: `The turn ended with "error", whose words call for ${show(due)}: ${show(wordsOf(error), 240)}.`,
    evidence: [at, endedAt],
    failed: [turn],
  });
}
