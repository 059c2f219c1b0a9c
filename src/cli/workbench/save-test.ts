// Makes a scenario of turns that a person led: to play them again, or for "Save as test", the one thing that the page has written.
import { scenarioOf } from "../../drive/steps/scenario.js";
import type { Step } from "../../drive/steps/types.js";
import { scenarioText } from "../../drive/steps/write-file.js";
import { LedTurn } from "../../features/workbench/led-turn.js";
import { LINES_EXPECTED, sharedLines, withoutIds } from "../../features/workbench/steady-patterns.js";
import { stepsOf, type TestTerms } from "../../features/workbench/to-test.js";
import { type TurnTexts, textsOf } from "../../features/workbench/turn-texts.js";
import type { Finding } from "../../judge/results.js";
import { SYSTEM } from "../../machine/system/index.js";
import type { Saved } from "../../report/html/viewer/workbench/data.js";
import { advice } from "../../report/summary.js";
import type { Turn } from "../../session/types.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { lineFor, listed, slugOf } from "../../support/text.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { prepareScenarioFolder, saveScenario } from "../output-file.js";
import type { Action } from "./actions.js";
import type { Workbench } from "./bench.js";
import type { BenchConversation } from "./conversation.js";

type Wish = Extract<Action, { do: "save" }>;

const TEXT_REMARKS = {
  cut: `Of a long text, only the first ${LINES_EXPECTED} lines are expected.`,
  changed:
    "A text was quite another in its trial, so this fails as it stands. It runs in a new workspace: add what it needs as file or run steps, or as services.",
};

async function chosenActs({ chat }: BenchConversation, turns: number[]): Promise<(Step | LedTurn)[]> {
  const answered = chat?.turns.filter(({ number, running }) => running.isAnswered && turns.includes(number)) ?? [];
  await Promise.allSettled(answered.map(({ finished }) => finished));
  const acts =
    chat?.acts.filter((act) => !(act instanceof LedTurn) || (turns.includes(act.number) && act.result)) ?? [];
  acts.length = acts.findLastIndex((act) => act instanceof LedTurn) + 1;
  if (acts.length === 0) throw new UsageError("A test needs a turn that has ended.");
  if (acts.length > LIMITS.steps)
    throw new UsageError(`A scenario has at most ${LIMITS.steps} steps. Choose fewer turns.`);
  return acts;
}

const failsUntil = (failing: Pick<Finding, "rule" | "message">[]): string[] =>
  failing
    .slice(0, 1)
    .map(
      ({ message }) =>
        `It fails now, by ${listed([...new Set(failing.map(({ rule }) => rule))])}: ${message} Every rule judges a test too, unless a baseline lists its finding.`,
    );

/** What the person must know of a test that was not played, or that did not pass. */
function warningsOn(led: BenchConversation, trial: BenchConversation | undefined, { turns }: Wish): string[] {
  const { findings, turns: judged } = led.view.judged;
  const cited = judged.flatMap((turn) => (turns.includes(turn.number) ? turn.findings : []));
  if (!trial) return failsUntil(findings.filter(({ id, failsRun }) => failsRun && cited.includes(id)));
  const { report, trouble } = trial;
  if (report?.verdict === "pass") return [];
  if (report?.verdict === "fail")
    return failsUntil(report.findings.filter(({ severity, known }) => severity === "error" && !known));
  return [["Its trial did not pass.", trouble ?? [], report ? advice(report) : []].flat().join(" ")];
}

const termsOf = ({ view, settings }: BenchConversation, redactor: Redactor): TestTerms => ({
  cwd: view.conversation.connection.workspace ?? "",
  redactor,
  hasScriptedModel: settings.scriptedModel,
});

/** Does what the person did in one turn, and expects nothing, since that may have been the fault. */
export async function repeatTurn(
  bench: Workbench,
  { conversation, turn }: Extract<Action, { do: "repeat" }>,
): Promise<void> {
  const led = bench.named(conversation);
  const { steps } = stepsOf(await chosenActs(led, [turn]), termsOf(led, bench.run.redactor));
  const data = {
    id: `again/turn-${turn}`,
    steps: steps.map((step) => ("prompt" in step ? { ...step, expect: undefined } : step)),
  };
  return bench.playOwn({ ...scenarioOf(data), isUsers: true }, led.settings.client.name);
}

export async function saveTest(
  bench: Workbench,
  wish: Wish,
  { folder, rerun }: { folder: string; rerun(flags: string[]): string[] },
): Promise<Saved> {
  const led = bench.named(wish.conversation);
  const { redactor } = bench.run;
  const { client, protocolVersion, scriptedModel } = led.settings;
  const acts = await chosenActs(led, wish.turns);
  const turns = acts.filter((act) => act instanceof LedTurn);
  const terms = termsOf(led, redactor);
  const head = {
    id: `saved/${slugOf(wish.name)}`,
    summary: redactor.text(wish.name),
    ...(client.name !== "desktop" && { client: client.name }),
  };
  prepareScenarioFolder(folder);

  const first = new Map(turns.map((turn) => [turn, textsOf(turn.running.observed as Turn, led.desk, redactor)]));
  const tried = { ...scenarioOf({ ...head, steps: stepsOf(acts, terms).steps }), isUsers: true, file: "the trial" };
  const trial = wish.isTried && scriptedModel ? await bench.tryOut(tried, wish.conversation) : undefined;
  const { turns: played = [], connections = [] } = trial?.view.conversation ?? {};
  // An earlier process only showed that the agent uses the scripted model.
  const again = played.filter((turn) => turn.connection === connections.at(-1));
  const outcomes = new Set<keyof typeof TEXT_REMARKS>();
  const repeated = (turn: LedTurn): TurnTexts => {
    const [own, second] = [first.get(turn) as TurnTexts, again[turns.indexOf(turn)]];
    if (turn.cancel) return own;
    if ([own.said, ...own.results].some(({ length }) => length >= LINES_EXPECTED)) outcomes.add("cut");
    if (!trial || !second?.endedAt || second.ending === "abandoned")
      return { said: withoutIds(own.said), results: own.results.map(withoutIds) };
    const { said, results } = textsOf(second, trial.desk, redactor);
    const steady = (lines: string[], other: string[] = []): string[] => {
      const shared = sharedLines(lines, other);
      if (!shared) outcomes.add("changed");
      return shared ?? withoutIds(lines);
    };
    return { said: steady(own.said, said), results: own.results.map((lines, index) => steady(lines, results[index])) };
  };
  const { steps, remarks } = stepsOf(acts, { ...terms, textsOf: repeated });
  remarks.push(...[...outcomes].map((outcome) => TEXT_REMARKS[outcome]));
  const wrong = led.view.judged.turns.filter(({ number, tone }) => tone === "fail" && wish.turns.includes(number));
  if (wrong.length > 0)
    remarks.push(
      `It expects ${listed(wrong.map(({ ending }) => ending))} as it happened, which is wrong. To have this fail until that is mended, correct its stopReason.`,
    );

  const text = scenarioText({ ...head, steps }, remarks);
  if (Buffer.byteLength(text) > LIMITS.scenarioFileBytes)
    throw new UsageError(
      `That is more than the limit of ${showBytes(LIMITS.scenarioFileBytes)} for a scenario. Choose fewer turns.`,
    );
  const saved = saveScenario(folder, head.id, text);
  const flags = ["--scenario", saved.file, "--only", saved.id, ...(protocolVersion === 2 ? ["--protocol", "2"] : [])];
  return {
    ...saved,
    hasPassed: trial?.report?.verdict === "pass" && !outcomes.has("changed"),
    remarks: [...warningsOn(led, trial, wish), ...remarks],
    command: lineFor(SYSTEM.name, redactor.words(rerun(flags))),
  };
}
