// What a scenario's steps must satisfy beyond their schema, so that no mistake in them shows only as a hang.
import { isAbsolute } from "node:path";
import { reasonOf } from "../../support/errors.js";
import { isObject } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { show } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import { parseMoment } from "../moments.js";
import { isTextPattern, regexOf } from "./patterns.js";
import { withoutPlaceholders } from "./placeholders.js";
import { troubleWithSource } from "./sources.js";
import { allSteps, cancelOf, repliesOf } from "./step-facts.js";
import type { FileStep, PromptStep, Step } from "./types.js";

export type Path = (string | number)[];

export interface Problem {
  path: Path;
  message: string;
}

const CALLS = ["job", "shell", "read", "write", "edit", "plan", "search", "delegate", "call"] as const;
/** Requests that the interpreter must follow, and the step that sends each. */
const OWN_STEPS = new Map([
  ["session/prompt", "prompt"],
  ["initialize", "restart"],
]);

/** Objects whose keys are the agent's own, so that "matches" may be one of them. */
const FREE_FORM: unknown[] = ["rawInput", "rawOutput", "_meta", "result", "files"];

export function problemIn(steps: Step[]): Problem | undefined {
  const count = allSteps(steps).length;
  if (count > LIMITS.steps)
    return { path: ["steps"], message: `there are ${count} steps, which is more than the limit of ${LIMITS.steps}` };
  return problemsInList(steps, ["steps"], false).next().value;
}

function* problemsInList(steps: Step[], place: Path, isInTurn: boolean): Generator<Problem, undefined> {
  for (const [index, step] of steps.entries()) {
    for (const { path, message } of problemsInStep(step, isInTurn)) yield { path: [...place, index, ...path], message };
    if ("prompt" in step && step.during)
      yield* problemsInList(step.during.steps, [...place, index, "during", "steps"], true);
    if ("prompt" in step && step.behindCancel) {
      if (step.behindCancel.some((inner) => "restart" in inner))
        yield { path: [...place, index, "behindCancel"], message: "a restart cannot be done during a turn" };
      yield* problemsInList(step.behindCancel, [...place, index, "behindCancel"], isInTurn);
    }
  }
}

function* problemsInStep(step: Step, isInTurn: boolean): Generator<Problem> {
  if (isInTurn && ("restart" in step || "during" in step))
    yield { path: ["restart" in step ? "restart" : "during"], message: "this cannot be done during a turn" };
  if ("prompt" in step) yield* problemsInPrompt(step);
  if ("wait" in step) yield* problemsInTime(["wait"], step.wait);
  if ("file" in step) yield* problemsInFile(step);
  if ("run" in step && (step.run[0] === "" || step.run.some((word) => word.includes("\0"))))
    yield { path: ["run"], message: "a command needs the name of a program, and can hold no NUL character" };
  if ("expect" in step) yield* problemsInPatterns(["expect"], step.expect);
  if ("request" in step) {
    const own = OWN_STEPS.get(step.request);
    if (own) yield { path: ["request"], message: `${step.request} is sent by a step of its own: ${own}` };
    for (const key of Object.keys(step.expect ?? {}).filter((other) => other !== "result" && other !== "error"))
      yield {
        path: ["expect", key],
        message: `${key} is expected of a prompt. Of a request, expect a result or an error`,
      };
  }
}

function* problemsInPrompt(step: PromptStep): Generator<Problem> {
  const { during, expect = {}, watch = [] } = step;
  const [cancel, replies] = [cancelOf(step), repliesOf(step)];
  const holds = replies.some(({ hold }) => hold);
  const childHolds = replies.some(({ delegate }) => [delegate?.model ?? []].flat().some(({ hold }) => hold));
  if ((holds || childHolds) && !cancel && !during)
    yield { path: ["model"], message: "a reply with hold never ends by itself. Add cancel or during to the step" };
  const waitsForHold =
    cancel?.at.startsWith("held") || (during && step.model && parseMoment(during.at ?? "held").name === "held");
  if (waitsForHold && !holds)
    yield {
      path: [during ? "during" : "cancel"],
      message: "no reply of the model is held. Add hold: after-first-token to its last one",
    };
  const last = replies.findIndex((reply) => reply.fail !== "context-overflow" && !CALLS.some((kind) => reply[kind]));
  if (last >= 0 && last < replies.length - 1)
    yield {
      path: ["model", last + 1],
      message: "this reply is never given: the one before it calls no tool, and so ends the turn",
    };
  const final = replies.at(-1);
  if (last < 0 && final && !final.end && !final.fail && !cancel && expect.stopReason !== "max_turn_requests")
    yield {
      path: ["model"],
      message:
        'the last reply is repeated for as long as the agent asks, so its calls never end. Add another, with a "-" of its own, such as say: Done',
    };
  if ("result" in expect)
    yield { path: ["expect", "result"], message: "result is expected of a request. Of a prompt, expect a stopReason" };
  if (step.repeat && !cancel) yield { path: ["repeat"], message: "the step has no cancel to repeat" };
  if (step.behindCancel && !cancel)
    yield { path: ["behindCancel"], message: "the step has no cancel for these to follow" };
  if (expect.cancelWithin && !cancel)
    yield { path: ["expect", "cancelWithin"], message: "the step has no cancel to time" };
  if (expect.commandStopped && !cancel)
    yield { path: ["expect", "commandStopped"], message: "the step has no cancel to stop a command" };
  yield* problemsInTime(["cancel", "after"], cancel?.after);
  yield* problemsInTime(["expect", "within"], expect.within);
  yield* problemsInTime(["expect", "cancelWithin"], expect.cancelWithin);
  for (const [index, path] of watch.entries())
    if (typeof path === "string") yield* problemsInPath(["watch", index], path);
  for (const path of Object.keys(expect.files ?? {})) yield* problemsInPath(["expect", "files", path], path);
}

function* problemsInFile(step: FileStep): Generator<Problem> {
  const { file, from, base64 } = step;
  yield* problemsInPath(["file"], file);
  const [first, second] = ["text", "base64", "from"].filter((key) => key in step);
  if (second) yield { path: [second], message: `a file cannot have both ${first} and ${second}` };
  const trouble = from !== undefined && troubleWithSource(from);
  if (trouble) yield { path: ["from"], message: `${trouble}. The path is relative to the scenario file` };
  // Node's decoder passes over what it cannot read.
  const digits = base64?.replace(/\s/g, "").replace(/={1,2}$/, "") ?? "";
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) yield { path: ["base64"], message: "this is not base64" };
}

function* problemsInPatterns(path: Path, expected: unknown): Generator<Problem> {
  if (typeof expected !== "object" || expected === null) return;
  for (const [key, part] of Object.entries(expected))
    yield* problemsInPatterns([...path, Array.isArray(expected) ? Number(key) : key], part);
  if (!isObject(expected)) return;
  const { not: _, ...positive } = expected;
  if (!isTextPattern(positive) || FREE_FORM.includes(path.at(-1))) return;
  try {
    regexOf(withoutPlaceholders(positive.matches));
  } catch (error) {
    yield { path: [...path, "matches"], message: reasonOf(error) };
  }
}

function* problemsInTime(path: Path, time: string | undefined): Generator<Problem> {
  try {
    if (time !== undefined) delayOf(String(path.at(-1)), time);
  } catch (error) {
    yield { path, message: reasonOf(error).replace(/\.$/, "") };
  }
}

function* problemsInPath(path: Path, file: string): Generator<Problem> {
  if (
    isAbsolute(file) ||
    file.startsWith("{cwd}") ||
    file.split(/[\\/]/).includes("..") ||
    /(^|[\\/])\.?$|\0/.test(file)
  )
    yield { path, message: `${show(file)} must be the path of a file inside the workspace, relative to it` };
}
