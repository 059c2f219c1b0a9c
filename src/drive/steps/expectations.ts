// Sets what a step expects against what happened. The outcome goes into the trace, where `expect/met` finds it.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Reply } from "../../client/peer.js";
import { placedPartsOf, type SentRequest } from "../../model/request.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { fileText } from "../../support/disk.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { counted, listed, show, showTime, showTimeOver, tailOf } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import type { TurnResult } from "../turn-log.js";
import {
  type Condition,
  conditionsOf,
  inGoodTime,
  matchedOf,
  matches,
  placeIn,
  Undecided,
  wordsFor,
} from "./patterns.js";
import type { ErrorExpectation, ExpectedText, ReplyExpectations, TurnExpectations } from "./types.js";

/** An expectation that was not seen to hold: it is unmet, or could not be judged. */
export type Outcome = { key: string } & ({ expected: string; actual: string } | { undecided: string });

type Miss = [expected: string, actual: string] | false;
type Checks<Expectations> = { [Key in keyof Expectations]-?: (due: NonNullable<Expectations[Key]>) => Miss };

/** How much is quoted before a text that should not be there. */
const LEAD = 60;

function unmetOf<Expectations extends object>(expectations: Expectations, checks: Checks<Expectations>): Outcome[] {
  return Object.entries(expectations).flatMap(([key, due]): Outcome | [] => {
    try {
      const miss = due !== undefined && inGoodTime(due, () => checks[key as keyof Expectations](due));
      return miss ? { key, expected: miss[0], actual: miss[1] } : [];
    } catch (error) {
      if (error instanceof Undecided) return { key, undecided: error.message };
      throw error;
    }
  });
}

/** The first condition that a text fails, with the place of what should not be there. */
function failedIn(text: string, due: ExpectedText): (Condition & { at: number }) | undefined {
  return conditionsOf(due)
    .map((condition) => ({ ...condition, at: placeIn(text, condition) }))
    .find(({ at, isNegative }) => at < 0 !== isNegative);
}

const quoteAt = (text: string, at: number, length: number): string =>
  show(at < 0 ? text : tailOf(text.slice(0, at), LEAD) + text.slice(at), length);

const toDo = (condition: Condition): string => `${condition.isNegative ? "not " : ""}to ${wordsFor(condition)}`;

const errorText = (error: Reply["error"]): string =>
  error ? `error ${error.code} ${show(error.message)}` : "no error";

function missedError(due: ErrorExpectation, error: Reply["error"]): Miss {
  if (typeof due === "boolean") return due !== Boolean(error) && [due ? "an error" : "no error", errorText(error)];
  const fits = error && (due.code ?? error.code) === error.code && !failedIn(error.message, due.message ?? "");
  return !fits && [`an error like ${show(due)}`, errorText(error)];
}

function missedText(due: ExpectedText, { text, cut, stopReason, error }: TurnResult): Miss {
  const negatives = conditionsOf(due).filter(({ isNegative }) => isNegative);
  const failed = failedIn(text, due);
  const wanted = (condition: Condition): string =>
    `a message that ${condition.isNegative ? `does not ${wordsFor(condition)}` : wordsFor(condition, "s")}`;
  if (cut?.text && (failed ? !failed.isNegative : negatives.length > 0))
    throw new Undecided(`only the first ${text.length} characters of the agent's message were kept`);
  if (failed) return [wanted(failed), quoteAt(text, failed.at, 300)];
  if (!negatives[0]) return false;
  if (stopReason === undefined && !error) throw new Undecided("the turn did not end, so its message is not whole");
  return text === "" && [wanted(negatives[0]), "the agent sent no message"];
}

/** The parts of a value that a pattern speaks of. */
function partLike(value: unknown, pattern: unknown): unknown {
  if (!isObject(value) || !isObject(pattern)) return value;
  const keys = Object.keys(pattern).filter((key) => key in value);
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, partLike(value[key], pattern[key])])) : value;
}

const like = (noun: string, due: JsonObject[], matched: number): string =>
  `${noun} like ${show(due[matched], 300)}${matched > 0 ? `, after one like ${show(due[matched - 1])}` : ""}`;

function missedUpdates(due: JsonObject[], updates: JsonObject[], isCut = false): Miss {
  const matched = matchedOf(updates, due);
  const missing = due[matched];
  if (!missing) return false;
  if (isCut) throw new Undecided("the turn had more updates than are kept, and none of those that were kept fits");
  const alike = updates.filter(({ sessionUpdate }) => matches(sessionUpdate, missing.sessionUpdate ?? sessionUpdate));
  const seen = alike.map((update) =>
    show(Object.fromEntries(Object.keys(missing).map((key) => [key, update[key]])), 160),
  );
  const kinds = [...new Set(updates.map(({ sessionUpdate }) => show(sessionUpdate)))];
  return [
    like("an update", due, matched),
    alike.length > 0 ? listed(seen) : `none of that kind among ${listed(kinds) || "no updates"}`,
  ];
}

function missedPermissions(due: JsonObject[], { permissionsShown: requests = [], cut }: TurnResult): Miss {
  const matched = matchedOf(requests, due);
  if (matched === due.length) return false;
  if (cut?.permissionRequests) throw new Undecided(`only the first ${requests.length} permission requests were kept`);
  const seen = requests.map((request) => show(partLike(request, due[matched]), 200));
  return [like("a permission request", due, matched), listed(seen) || "no permission request"];
}

function missedCount(due: number, { permissionRequests: { length }, cut }: TurnResult): Miss {
  const requests = (count: number): string => counted(count, "permission request");
  if (!cut?.permissionRequests) return due !== length && [requests(due), requests(length)];
  if (due > length) throw new Undecided(`only the first ${length} permission requests were kept`);
  return [requests(due), `more than ${length}`];
}

/** So that one file serves both versions: in v2 a tool call is announced by an update, and a plan is always one. */
function withNamesOfV1(update: JsonObject, index: number, all: JsonObject[]): JsonObject[] {
  const { sessionUpdate: kind, toolCallId, plan } = update;
  if (kind === "plan_update" && isObject(plan)) return [{ ...plan, sessionUpdate: "plan" }, update];
  const isFirst = kind === "tool_call_update" && all.findIndex((other) => other.toolCallId === toolCallId) === index;
  return isFirst ? [{ ...update, sessionUpdate: "tool_call" }, update] : [update];
}

function missedFile(name: string, due: boolean | ExpectedText, cwd: string): Miss {
  const path = resolve(cwd, name);
  const [exists, text] = [existsSync(path) && statSync(path).isFile(), fileText(path)];
  const tooLarge = `larger than ${showBytes(LIMITS.servedFileBytes)}`;
  const state = (at = -1): string => {
    if (!exists) return "there is no such file";
    return text === undefined ? `it is ${tooLarge}` : `it holds ${quoteAt(text, at, 200)}`;
  };
  if (typeof due === "boolean") return due !== exists && [`${show(name)} ${due ? "" : "not "}to exist`, state()];
  if (!exists) return [`${show(name)} ${conditionsOf(due).map(toDo).join(" and ")}`, state()];
  if (text === undefined) throw new Undecided(`${show(name)} is ${tooLarge}, and was not read`);
  const failed = failedIn(text, due);
  return failed !== undefined && [`${show(name)} ${toDo(failed)}`, state(failed.at)];
}

/** It is named and not quoted, since a trace holds none of the agent's instructions. */
function partWith(condition: Condition, { messages }: SentRequest): string {
  const part = placedPartsOf(messages).findLast(({ text = "" }) => placeIn(text, condition) >= 0);
  if (!part) return "outside its messages, as in the description of a tool";
  if (part.kind === "result") return "in a tool's result";
  if (part.kind === "call") return "in the arguments of a call";
  return part.role === "system" ? "in the agent's instructions" : `in a message of the ${part.role}`;
}

function missedRequest(due: ExpectedText, request: SentRequest | undefined, hadOnlySideCalls = false): Miss {
  const wanted = (conditions: Condition[]): string =>
    `the turn's last request to the model ${conditions.map(toDo).join(" and ")}`;
  if (!request)
    return [
      wanted(conditionsOf(due)),
      hadOnlySideCalls ? "no request was known to be the turn's" : "the model was never asked",
    ];
  const failed = failedIn(request.text(), due);
  if (!failed) return false;
  return [wanted([failed]), failed.isNegative ? `it does, ${partWith(failed, request)}` : "it does not"];
}

function missedStop({ commandsAfterCancel = [] }: TurnResult): Miss {
  if (commandsAfterCancel.length === 0) throw new Undecided("no command was seen running when the cancel was sent");
  return commandsAfterCancel.includes("survived") && ["the cancel to end the running command", "it went on running"];
}

function missedTime(due: string, { stopReason, error, agentsMs = 0 }: TurnResult): Miss {
  const [limitMs, wanted] = [delayOf("within", due), `the turn to end within ${due}`];
  if (stopReason === undefined && !error) return [wanted, "it did not end"];
  return agentsMs > limitMs && [wanted, showTimeOver(agentsMs, limitMs)];
}

export function unmetInTurn(
  expectations: TurnExpectations,
  result: TurnResult,
  seen: { cwd: string; lastRequest?: SentRequest; hadOnlySideCalls?: boolean; version?: ProtocolVersion },
): Outcome[] {
  const { stopReason, error, updates, cut, cancelLatencyMs = 0 } = result;
  return unmetOf(expectations, {
    stopReason: (due) =>
      due !== (error ? "error" : stopReason) && [show(due), error ? errorText(error) : show(stopReason)],
    error: (due) => missedError(due, error),
    permissionRequests: (due) => missedCount(due, result),
    permissions: (due) => missedPermissions(due, result),
    text: (due) => missedText(due, result),
    updates: (due) => missedUpdates(due, seen.version === 2 ? updates.flatMap(withNamesOfV1) : updates, cut?.updates),
    within: (due) => missedTime(due, result),
    commandStopped: () => missedStop(result),
    cancelWithin: (due) =>
      cancelLatencyMs > delayOf("cancelWithin", due) && [
        `an answer within ${due} of the cancel`,
        showTime(cancelLatencyMs),
      ],
    files: (due) =>
      Object.entries(due)
        .map(([name, state]) => missedFile(name, state, seen.cwd))
        .find(Boolean) ?? false,
    modelSees: (due) => missedRequest(due, seen.lastRequest, seen.hadOnlySideCalls),
  });
}

export function unmetInReply(expectations: ReplyExpectations, { result, error }: Reply): Outcome[] {
  return unmetOf(expectations, {
    result: (due) =>
      !matches(result, due) && [`a result like ${show(due, 300)}`, error ? errorText(error) : show(result, 300)],
    error: (due) => missedError(due, error),
  });
}
