// Sets what a step expects against what happened. The outcome goes into the trace, where `expect/met` finds it.

import { resolve } from "node:path";
import type { Reply } from "../../client/peer.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { fileText } from "../../support/disk.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { counted, listed, show, showTime } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import type { TurnResult } from "../turn-log.js";
import type { ErrorExpectation, ReplyExpectations, TurnExpectations } from "./types.js";

export interface Unmet {
  key: string;
  expected: string;
  actual: string;
}

type Miss = [expected: string, actual: string] | false;
type Checks<Expectations> = { [Key in keyof Expectations]-?: (due: NonNullable<Expectations[Key]>) => Miss };

function unmetOf<Expectations extends object>(expectations: Expectations, checks: Checks<Expectations>): Unmet[] {
  return Object.entries(expectations).flatMap(([key, due]) => {
    const miss = due !== undefined && checks[key as keyof Expectations](due);
    return miss ? { key, expected: miss[0], actual: miss[1] } : [];
  });
}

/** An object needs only the pattern's keys, and a list only the pattern's items, in their order. */
function matches(value: unknown, pattern: unknown): boolean {
  if (Array.isArray(pattern)) return Array.isArray(value) && matchedOf(value, pattern) === pattern.length;
  if (!isObject(pattern)) return value === pattern;
  return isObject(value) && Object.entries(pattern).every(([key, part]) => matches(value[key], part));
}

const matchedOf = (values: unknown[], patterns: unknown[]): number =>
  values.reduce<number>(
    (count, value) => count + Number(count < patterns.length && matches(value, patterns[count])),
    0,
  );

const errorText = (error: Reply["error"]): string =>
  error ? `error ${error.code} ${show(error.message)}` : "no error";

function missedError(due: ErrorExpectation, error: Reply["error"]): Miss {
  if (typeof due === "boolean") return due !== Boolean(error) && [due ? "an error" : "no error", errorText(error)];
  const fits = error && (due.code ?? error.code) === error.code && error.message.includes(due.message ?? "");
  return !fits && [`an error like ${show(due)}`, errorText(error)];
}

function missedUpdates(due: JsonObject[], updates: JsonObject[]): Miss {
  const matched = matchedOf(updates, due);
  const missing = due[matched];
  if (!missing) return false;
  const alike = updates.filter(({ sessionUpdate }) => sessionUpdate === (missing.sessionUpdate ?? sessionUpdate));
  const seen = alike.map((update) =>
    show(Object.fromEntries(Object.keys(missing).map((key) => [key, update[key]])), 160),
  );
  const kinds = [...new Set(updates.map(({ sessionUpdate }) => show(sessionUpdate)))];
  return [
    `an update like ${show(missing, 300)}${matched > 0 ? `, after one like ${show(due[matched - 1])}` : ""}`,
    alike.length > 0 ? listed(seen) : `none of that kind among ${listed(kinds) || "no updates"}`,
  ];
}

/** So that one file serves both versions: in v2 a tool call is announced by an update, and a plan is always one. */
function withNamesOfV1(update: JsonObject, index: number, all: JsonObject[]): JsonObject[] {
  const { sessionUpdate: kind, toolCallId, plan } = update;
  if (kind === "plan_update" && isObject(plan)) return [{ ...plan, sessionUpdate: "plan" }, update];
  const isFirst = kind === "tool_call_update" && all.findIndex((other) => other.toolCallId === toolCallId) === index;
  return isFirst ? [{ ...update, sessionUpdate: "tool_call" }, update] : [update];
}

function missedFile(name: string, due: boolean | string, cwd: string): Miss {
  const text = fileText(resolve(cwd, name));
  if (typeof due === "string" ? text?.includes(due) : due === (text !== undefined)) return false;
  const expected = typeof due === "string" ? `to hold ${show(due)}` : due ? "to exist" : "not to exist";
  return [`${show(name)} ${expected}`, text === undefined ? "there is no such file" : `it holds ${show(text, 200)}`];
}

export function unmetInTurn(
  expectations: TurnExpectations,
  { stopReason, error, permissionRequests, text, updates, cancelLatencyMs = 0 }: TurnResult,
  seen: { cwd: string; modelSaw: boolean | undefined; hadOnlySideCalls?: boolean; version?: ProtocolVersion },
): Unmet[] {
  const requests = (count: number): string => counted(count, "permission request");
  const unasked = seen.hadOnlySideCalls ? "no request was known to be the turn's" : "the model was never asked";
  return unmetOf(expectations, {
    stopReason: (due) =>
      due !== (error ? "error" : stopReason) && [show(due), error ? errorText(error) : show(stopReason)],
    error: (due) => missedError(due, error),
    permissionRequests: (due) =>
      due !== permissionRequests.length && [requests(due), requests(permissionRequests.length)],
    text: (due) => !text.includes(due) && [`a message that holds ${show(due)}`, show(text, 300)],
    updates: (due) => missedUpdates(due, seen.version === 2 ? updates.flatMap(withNamesOfV1) : updates),
    cancelWithin: (due) =>
      cancelLatencyMs > delayOf("cancelWithin", due) && [
        `an answer within ${due} of the cancel`,
        showTime(cancelLatencyMs),
      ],
    files: (due) =>
      Object.entries(due)
        .map(([name, state]) => missedFile(name, state, seen.cwd))
        .find(Boolean) ?? false,
    modelSees: (due) =>
      !seen.modelSaw && [
        `the turn's last request to the model to hold ${show(due)}`,
        seen.modelSaw === undefined ? unasked : "it does not",
      ],
  });
}

export function unmetInReply(expectations: ReplyExpectations, { result, error }: Reply): Unmet[] {
  return unmetOf(expectations, {
    result: (due) =>
      !matches(result, due) && [`a result like ${show(due, 300)}`, error ? errorText(error) : show(result, 300)],
    error: (due) => missedError(due, error),
  });
}
