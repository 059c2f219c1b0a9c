import { modelEndingOf } from "../conversation/model-endings.js";
import type { Listeners } from "../conversation/signals.js";
import { failureOf, wasRefused } from "../conversation/symptoms.js";
import type { Request, Turn } from "../conversation/types.js";
import type { RuleContext } from "../judge/rule.js";
import { ERROR } from "../protocol/jsonrpc.js";
import { isOn } from "../protocol/v1/accessors.js";
import type { JsonObject } from "../support/json.js";
import { show } from "../support/text.js";

const OWN_RULE = /^(after-|string-id|zero-id|split-message|long-line|mcp-broken|during-turn|before-initialize)/;

/** Whether a probe's own rule reports its getting no reply, so that it is not a hang or a crash as well. */
export function hasOwnRule({ probe }: Request): boolean {
  return probe !== undefined && OWN_RULE.test(probe);
}

/** A sound request should succeed, provided that the agent advertises `feature`. */
export function expectSuccess(
  { report, pass }: RuleContext,
  request: Request,
  subject: string,
  feature?: string,
): void {
  const { method, result, connection, at, endedAt } = request;
  if (feature && !isOn(connection.initializeResult?.agentCapabilities, feature)) return;
  if (result) pass();
  else if (wasRefused(request))
    report({ subject, message: `${method} ${failureOf(request)}.`, evidence: [at, endedAt] });
}

/** A request should be read and get a reply; which reply does not matter. */
export function expectReply({ report, pass }: RuleContext, request: Request, subject: string, what: string): void {
  const { ending, error, connection, at, endedAt } = request;
  const failure = ending !== "error" || error?.code === ERROR.parse ? failureOf(request) : undefined;
  if (failure)
    report({ subject, message: `${what} ${failure}.`, evidence: [at, endedAt], stderr: [...connection.stderr] });
  else if (ending === "result" || ending === "error") pass();
}

/** If the scripted model ended the turn in one of these ways, that should reach the client. */
export function expectEnding({ report, pass }: RuleContext, turn: Turn, kinds: RegExp): void {
  const ending = modelEndingOf(turn);
  if (!ending || !kinds.test(ending.kind)) return;
  const { kind, description, got, expected, right, call } = ending;
  const quoted = (outcome: string): string => (outcome.includes(" ") ? outcome : show(outcome));
  const message = `The model ${description}, but the turn ended with ${quoted(got)}. Expected ${quoted(expected)}.`;
  if (right) pass();
  else report({ subject: kind, message, evidence: [call.at, turn.endedAt] });
}

/** Listens wherever the agent gives `modes` or `configOptions`. */
export function onSettings(listener: (state: JsonObject) => void): Listeners {
  return {
    settled: ({ result, resultInvalid, probe }) =>
      result && !resultInvalid && !probe?.startsWith("unknown-") && listener(result),
    update: ({ kind, body }) => kind === "config_option_update" && listener(body),
  };
}
