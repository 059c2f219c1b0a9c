// Writes what a person did as the steps of a scenario, and what came of it as their expectations.
import { isUtf8 } from "node:buffer";
import { pathToFileURL } from "node:url";
import { asLiteral } from "../../drive/steps/placeholders.js";
import {
  type FileStep,
  MAIN,
  type PromptStep,
  type ScriptedReply,
  type Step,
  type TurnExpectations,
} from "../../drive/steps/types.js";
import { mapStrings, stringAt } from "../../support/json.js";
import { listed } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { LedTurn } from "./led-turn.js";
import { UNANSWERED } from "./model-desk.js";
import { patternOf, withoutIds } from "./steady-patterns.js";
import { steadyLinesIn, type TurnTexts } from "./turn-texts.js";

export interface TestTerms {
  cwd: string;
  redactor: Redactor;
  hasScriptedModel: boolean;
  /** Absent for a trial, which is played to see what those are a second time. */
  textsOf?(turn: LedTurn): TurnTexts;
}

const CALLS_EXPECTED = 10;

const oneOrAll = <Item>(items: Item[]): Item | Item[] | undefined => (items.length > 1 ? items : items[0]);
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** A script's last step repeats, so it must not be a call. */
function repliesOf({ replies, cancel }: LedTurn): ScriptedReply[] {
  const last = replies.at(-1);
  const callsTools = (last?.call ?? last?.job) !== undefined && !last?.hold;
  const written = replies.map(({ call = [], job = [], ...reply }) => ({
    ...reply,
    call: oneOrAll([call].flat()),
    job: oneOrAll([job].flat()),
  }));
  return callsTools ? [...written, cancel ? UNANSWERED : { say: "Done." }] : written;
}

function expectationsOf(turn: LedTurn, { redactor, hasScriptedModel, textsOf }: TestTerms): TurnExpectations {
  const { result, running, cancel, replies } = turn;
  const { observed } = running;
  if (!result || !observed) return {};
  const ending = result.error ? { error: { code: result.error.code } } : { stopReason: result.stopReason };
  // A real model says and does something else each time.
  if (!hasScriptedModel) return ending;
  const { said = [], results = [] } = textsOf?.(turn) ?? {};
  const { commandsAfterCancel: afterCancel = [] } = result;
  const calls = cancel ? [] : observed.toolCalls.filter(({ endedAt }) => endedAt).slice(0, CALLS_EXPECTED);
  const asked = (result.permissionsShown ?? []).map((request) => ({
    toolCall: { kind: stringAt(request, "toolCall", "kind") },
  }));
  const files = turn.written.map(([path, { bytes }]) => {
    const lines = isUtf8(bytes) ? steadyLinesIn(observed, redactor, bytes.toString()) : [];
    return [path, patternOf(withoutIds(lines)) ?? true];
  });
  const endings = calls.toSorted((a, b) => (a.endedAt?.event ?? 0) - (b.endedAt?.event ?? 0));
  // Calls that were made at once may end in any order.
  const isInOrder = replies.every(({ call }) => [call].flat().length < 2);
  return {
    ...ending,
    commandStopped: afterCancel.length > 0 && !afterCancel.includes("survived") ? true : undefined,
    // How far it had got at a Stop is chance.
    text: cancel ? undefined : patternOf(said),
    updates: unlessEmpty(endings.slice(0, isInOrder ? undefined : 1).map(({ status }) => ({ status }))),
    permissionRequests: replies.some(({ call, job }) => call ?? job) ? asked.length : undefined,
    permissions: unlessEmpty(asked.slice(0, isInOrder ? undefined : 1)),
    files: files.length > 0 ? Object.fromEntries(files) : undefined,
    modelSees: cancel ? undefined : oneOrAll(results.flatMap((lines) => patternOf(lines) ?? [])),
  };
}

function stepOf(turn: LedTurn, terms: TestTerms): PromptStep {
  const { prompt, sessionName, answers, form, cancel } = turn;
  return {
    prompt: (prompt.length === 1 && stringAt(prompt[0], "text")) || prompt,
    session: sessionName,
    model: oneOrAll(repliesOf(turn)),
    permission: new Set(answers).size > 1 ? answers : answers[0],
    form,
    cancel: cancel?.after ? cancel : cancel?.at,
    expect: expectationsOf(turn, terms),
  };
}

/** The files that were there before the first of these turns. The others are for the agent to make again. */
function fileStepsOf(turns: LedTurn[]): FileStep[] {
  const earliest = new Map(turns.toReversed().flatMap(({ files }) => [...files]));
  return [...earliest].flatMap(([file, { bytes, changedAt }]) =>
    changedAt > (turns[0]?.startedAt ?? 0)
      ? []
      : { file, ...(isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString("base64") }) },
  );
}

/** Also says in what the test differs from the conversation. */
export function stepsOf(acts: (Step | LedTurn)[], terms: TestTerms): { steps: Step[]; remarks: string[] } {
  const { cwd, redactor, hasScriptedModel } = terms;
  const portable = (text: string): string =>
    asLiteral(redactor.text(text)).replaceAll(pathToFileURL(cwd).href, "file://{cwd}").replaceAll(cwd, "{cwd}");
  const led = acts.filter((act) => act instanceof LedTurn);
  const files = fileStepsOf(led);
  const steps = [...files, ...acts.map((act) => (act instanceof LedTurn ? stepOf(act, terms) : act))].map((step) =>
    "session" in step && step.session === MAIN ? { ...step, session: undefined } : step,
  );
  // Drops the keys that have no value, as a file would.
  const text = JSON.stringify(mapStrings(JSON.parse(JSON.stringify(steps)), portable));
  const turns = led.flatMap(({ running }) => running.observed ?? []);
  const remarks = [
    !hasScriptedModel && "The agent's own model answered, so run this with --real-model.",
    text.includes(".*") &&
      "Each .* stands for what may differ from run to run, such as a time, an id or a temporary path.",
    text.includes(REDACTED) && `A secret is written as ${REDACTED}.`,
    files.length > 0 &&
      `It runs in a new workspace, with copies of ${listed(
        files.map(({ file }) => file),
        10,
      )}.`,
    led.some(({ result }) => result?.commandsAfterCancel?.includes("survived")) &&
      "The command outlived Stop, which is only a warning. To have this fail until that is mended, expect commandStopped: true.",
    turns.some(({ beganBeside }) => beganBeside) && "Turns that overlapped are played one after another.",
  ].filter((remark) => remark !== false);
  return { steps: JSON.parse(text), remarks };
}
