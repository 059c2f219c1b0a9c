// Tells a turn's request from a side call: a title, a router, a plan, a review, a summary or a suggestion.
// No test reads the agent's words, so any of them may be wrong. slips.ts finds out from what follows.
import { type JsonObject, stringsIn } from "../support/json.js";
import { marksIn, newMark } from "../trace/marks.js";
import { findTurn, type TurnRequest } from "./find-turn.js";
import {
  historyOf,
  isUsersText,
  type OfferedTool,
  type PlacedPart,
  type ProviderRequest,
  placedPartsOf,
  textsOf,
} from "./request.js";
import { reviewAnswer } from "./review-answer.js";
import type { Script } from "./script.js";
import { type KnownShapes, type Shape, shapeOf } from "./shapes.js";
import { summaryFor } from "./summary.js";
import type { PlannedCall } from "./tools/calls.js";
import { type ToolChoice, toolChoiceOf } from "./tools/choice.js";
import { kindsAmong } from "./tools/kinds.js";
import { sampleOf } from "./tools/sample-value.js";
import { searchIn, without } from "./wrapping.js";

/** A request, with the turn that it is about. */
export interface Candidate extends TurnRequest {
  parts: PlacedPart[];
  tools: OfferedTool[];
  /** Those that this turn's requests are known to offer. */
  turnTools: OfferedTool[];
  /** The model may call a tool that does work. */
  mayWork: boolean;
  shape: Shape;
}

export interface Decision {
  /** The name of the test. */
  decidedBy: string;
  isTurn: boolean;
  /** Absent for a request that cannot be a turn's. */
  candidate?: Candidate;
  /** Of a request that lets the model do work, but holds no prompt of a turn that is not over. */
  stray?: Shape;
}

/** So much of a prompt's start, in words of the agent's own, is a quotation. */
const QUOTED = 24;
/** A shorter argument may be in any text. */
const TELLING = 6;
/** A history of so many characters may be too long for an agent's liking. */
const LONG_HISTORY = 64_000;

/** A request that passes one of these is a side call, whatever it holds. */
const TESTS_OF_FORM: { name: string; passes(request: ProviderRequest, choice: ToolChoice): boolean }[] = [
  { name: "route", passes: ({ isAside }) => isAside === true },
  { name: "structured-output", passes: ({ replySchema }) => replySchema !== undefined },
  { name: "forced-call", passes: isForcedCall },
];

/** The first that a request passes decides. */
const TESTS_OF_CONTENT: { name: string; isTurn?: true; passes(request: Candidate, shapes: KnownShapes): boolean }[] = [
  { name: "turn-over", passes: ({ script }) => script.state === "over" },
  { name: "looks-back", passes: looksBack },
  { name: "only-quotes", passes: onlyQuotes },
  { name: "restates", passes: ({ script, shape }, shapes) => !script.parent && shapes.restates(shape) },
  { name: "learnt-turn", isTurn: true, passes: ({ shape }, shapes) => shapes.wasReclaimed(shape) },
  { name: "no-prompt", passes: lacksPrompt },
  { name: "no-tools", passes: ({ tools, turnTools }) => tools.length === 0 && turnTools.length > 0 },
  { name: "other-tools", passes: offersOtherTools },
  { name: "shortens", passes: asksToShorten },
  { name: "reviews-task", passes: reviewsTask },
  { name: "learnt", passes: ({ script, shape }, shapes) => !script.parent && shapes.isSideCall(shape) },
];

/** `usualTools` are the tools that turns are known to offer. */
export function decide(
  request: ProviderRequest,
  body: JsonObject,
  scripts: Script[],
  usualTools: OfferedTool[],
  shapes: KnownShapes,
): Decision {
  const choice = toolChoiceOf(body);
  const byForm = TESTS_OF_FORM.find(({ passes }) => passes(request, choice));
  if (byForm) return { decidedBy: byForm.name, isTurn: false };
  const { tools, messages } = request;
  const parts = placedPartsOf(messages);
  const mayWork = choice.mode !== "none" && works(tools);
  const found = findTurn(parts, scripts, mayWork);
  const isStray = mayWork && (!found || found.isReworded || found.script.state === "over");
  const stray = isStray ? shapeOf(parts, tools, choice.mode, [], messages.length) : undefined;
  if (!found) return { decidedBy: "no-prompt", isTurn: false, stray };
  const { script } = found;
  const candidate = {
    ...found,
    parts,
    tools,
    turnTools: script.scripted.afterModeChange || script.parent ? (script.lastRequest?.tools ?? []) : usualTools,
    mayWork,
    shape: shapeOf(parts, tools, choice.mode, script.scripted.signs, found.promptAt),
  };
  const test = TESTS_OF_CONTENT.find(({ passes }) => passes(candidate, shapes));
  if (test?.isTurn) return { decidedBy: test.name, isTurn: true, candidate };
  if (test) return { decidedBy: test.name, isTurn: false, candidate, stray };
  if (found.isReworded) return { decidedBy: "reworded", isTurn: true, candidate };
  return { decidedBy: found.prompt === undefined ? "holds-result" : "holds-prompt", isTurn: true, candidate };
}

const works = (tools: OfferedTool[]): boolean =>
  kindsAmong(tools, {}).some((kind) => kind !== "plan" && kind !== "search" && kind !== "delegate");

const overlap = (tools: OfferedTool[], others: OfferedTool[]): boolean =>
  tools.some(({ name }) => others.some((other) => other.name === name));

/** Whether these take the place of the tools that turns are thought to offer, which may have been a side call's. */
export const outranks = (tools: OfferedTool[], usual: OfferedTool[] = []): boolean =>
  usual.length === 0 || (!overlap(tools, usual) && works(tools) && !works(usual));

/** Only a command's request that lets the model work is served on trust. Another must first have its answer shown. */
function lacksPrompt({ isReworded, script, mayWork, shape }: Candidate): boolean {
  if (!isReworded || (script.wasReworded && shape.isFollowUp)) return false;
  const isAwaited = !script.lastRequest || script.wasReworded || script.slips?.mayHaveSlipped(shape);
  return !(script.scripted.rewording === "usual" && mayWork && isAwaited);
}

/** Until an answer has been seen to be used, the usual tools may be those of a side call. */
function offersOtherTools({ tools, turnTools, mayWork, script, shape }: Candidate): boolean {
  if (overlap(tools, turnTools) || outranks(tools, turnTools)) return false;
  return !(mayWork && script.slips?.mayHaveSlipped(shape));
}

/** A request that must be answered with a call of one certain tool asks for structured output, such as a title. */
function isForcedCall({ tools }: ProviderRequest, { mode, names }: ToolChoice): boolean {
  if (mode === "one") return true;
  const choices = names ? tools.filter(({ name }) => names.includes(name)) : tools;
  // An agent whose one tool is its shell may well insist on it.
  return mode === "any" && choices.length === 1 && !works(choices);
}

/** After a request that was too long, one that ends in new words of the agent's asks for a summary, unless it holds one. */
function asksToShorten({ script: { tooLong, standIns, scripted }, parts }: Candidate): boolean {
  const last = parts.findLast(({ role }) => role !== "system");
  if (!tooLong || !last || !isUsersText(last)) return false;
  const { text = "" } = last;
  // The prompt may have been cut, or joined to other texts.
  if ([...tooLong].some((old) => old.includes(text) || (old.length > QUOTED && text.endsWith(old)))) return false;
  if (scripted.signs.some((sign) => text.trimStart().startsWith(sign))) return false;
  return !parts.some((part) => marksIn(part.text).some((mark) => standIns.has(mark)));
}

/** The review of a delegation holds the task, and comes before any request has shown the child's tools. */
function reviewsTask({ script: { parent }, tools, parts }: Candidate): boolean {
  const signs = tools.length === 0 ? (parent?.scripted.signs.filter(Boolean) ?? []) : [];
  return signs.some((sign) => parts.some(({ text = "" }) => searchIn(text)(sign) !== undefined));
}

/** Whether a request is about a turn in which the model has nothing left to do, as a summary that quotes the prompt is. */
function looksBack({ script, prompt, since, shape }: Candidate): boolean {
  const isDone = script.state === "cancelled" || (script.isAnswered && !script.slips?.mayHaveSlipped(shape));
  if (script.promptAsSent === undefined || !isDone) return false;
  const start = script.scripted.signs[0]?.slice(0, QUOTED) ?? "";
  const last = since.at(-1);
  // What follows a round of tools restates the task.
  if (last && isUsersText(last) && start.length === QUOTED && last.text?.includes(start)) return !shape.isFollowUp;
  // Asking again would send the same prompt, and going on would hold the answer.
  return prompt !== script.promptAsSent && !since.some(({ role, kind }) => role === "assistant" || kind === "result");
}

/** Whether a prompt stands in quotation marks, in a sentence of the agent's, where earlier in the history it did not. */
function onlyQuotes({ script, prompt, promptAt = 0, parts }: Candidate): boolean {
  const [sign] = script.scripted.signs;
  if (!sign || !prompt?.includes(sign)) return false;
  const isQuotedIn = (text: string): boolean =>
    /\S \S.*["“„«]|\S[“「『]/.test(lineBefore(text, text.lastIndexOf(sign)));
  const before = parts.filter(({ message }) => message < promptAt);
  return (
    before.findLast(({ role }) => role === "assistant")?.kind === "text" &&
    isQuotedIn(prompt) &&
    before.some((part) => isUsersText(part) && part.text?.includes(sign) && !isQuotedIn(part.text))
  );
}

const lineBefore = (text: string, index: number): string =>
  text
    .slice(Math.max(0, index - 200), index)
    .split("\n")
    .at(-1) ?? "";

/** What sets a call apart: its longer arguments, and the names in them that were made up for it. Or else its tool. */
export function signsOf(call: PlannedCall | undefined, workspace: string): string[] {
  const values = stringsIn(call?.input).filter((value) => value.length >= TELLING && value !== workspace);
  const names = values.flatMap((value) => value.replaceAll(workspace, "").match(/\b[a-z-]+-[\da-f]{8}\b/g) ?? []);
  return values.length > 0 ? [...values, ...names] : [call?.name ?? ""].filter(Boolean);
}

/** The ids of the calls that still lack their results, and that a side call is about. A prompt may name them too. */
export function callsReviewedIn(request: ProviderRequest, scripts: Script[]): string[] {
  const waiting = scripts.filter(
    (script) => (script.parent ?? script).state === "running" && script.openCalls.length > 0,
  );
  if (waiting.length === 0) return [];
  const ids = request.messages.flatMap(({ parts }) => parts.flatMap(({ id }) => id ?? []));
  const prompts = waiting.map(({ scripted }) => scripted.signs[0] ?? "");
  const charactersAfter = searchIn(without([...ids, ...textsOf(request)].join("\n"), prompts));
  return waiting
    .flatMap(({ openCalls }) => openCalls)
    .filter(({ signs }) => signs.some((sign) => charactersAfter(sign) !== undefined))
    .map(({ id }) => id);
}

/**
 * An answer that no agent should act on, in the shape that was asked for. One that may be a summary is marked,
 * and is written out in full where the history is long or has been refused as too long.
 */
export function sideReply(
  request: ProviderRequest,
  { decidedBy, candidate }: Partial<Decision> = {},
  scripts: Script[] = [],
): string {
  const { replySchema, messages } = request;
  const texts = textsOf(request);
  const hasAnswer = messages.some(({ role }) => role === "assistant");
  const verdict = replySchema === undefined ? reviewAnswer(texts) : undefined;
  if (verdict) return verdict;
  const full = scripts.filter(({ tooLong }) => tooLong);
  const isLong = historyOf(request).reduce((sum, { length }) => sum + length, 0) > LONG_HISTORY;
  if (decidedBy !== "restates" && (isLong || (full.length > 0 && (hasAnswer || marksIn(texts.join(" ")).length > 0)))) {
    const mark = newMark();
    for (const script of [...full, ...(candidate ? [candidate.script] : [])]) script.standIns.add(mark);
    candidate?.script.noteSummary(mark, candidate.script.positionAfter(candidate.since));
    return replySchema === undefined ? summaryFor(texts, mark) : JSON.stringify(sampleOf(replySchema, mark));
  }
  if (replySchema !== undefined) return JSON.stringify(sampleOf(replySchema, hasAnswer ? newMark() : "Check"));
  const words = decidedBy === "restates" && candidate ? restated(candidate.script) : wordFor(candidate?.script);
  if (!hasAnswer && marksIn(texts.join(" ")).length <= 1) return words;
  const mark = newMark();
  candidate?.script.noteSummary(mark, candidate.script.positionAfter(candidate.since));
  return `${words} ${mark}`;
}

/** Each side call of a turn gets a word of its own, so that it is plain whose answer the agent shows. */
const wordFor = (script: Script | undefined): string =>
  script?.state === "running" && ++script.sideCalls > 1 ? `Check${script.sideCalls}` : "Check";

function restated({ scripted }: Script): string {
  const [text = "", ...marks] = scripted.signs;
  return [text, ...marks.filter((mark) => !text.includes(mark))].join(" ");
}
