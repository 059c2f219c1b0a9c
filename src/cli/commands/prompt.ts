import { clientsIn } from "../../client/profiles/names.js";
import type { Driver } from "../../drive/driver.js";
import { controlsFor } from "../../drive/steps/controls.js";
import { StepRunner } from "../../drive/steps/runner.js";
import type { RunningTurn } from "../../drive/turn.js";
import type { TurnResult } from "../../drive/turn-log.js";
import { renderVerdict } from "../../report/terminal.js";
import { excerptLine, renderFindings } from "../../report/terminal-findings.js";
import { Timeline } from "../../report/timeline.js";
import { explainTurn } from "../../report/turn-verdict.js";
import { RULES } from "../../rules/index.js";
import { withOwnModel } from "../../run/model-choice.js";
import { checkOneClient } from "../../run/plan.js";
import { runScenarios } from "../../run/run-scenarios.js";
import { redactorFor, settingsOf } from "../../run/settings.js";
import { PATIENCE } from "../../session/patience.js";
import { UsageError } from "../../support/errors.js";
import { counted, inert } from "../../support/text.js";
import { withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { checkWorkspace, filesOf, launchOf } from "../launch.js";
import { prepareReporting } from "../reporting.js";
import { withoutSnapshot } from "../snapshot-choice.js";
import { needsModel, type PromptFlags, promptStepOf } from "./prompt-step.js";

const FOLD_MS = 500;
const MOST_ROWS = 2000;
const MOST_DETAILS = 10_000;
/** Keeps a tool's output from passing for a row of ours. */
const GUTTER = "│".padStart(14);

export async function promptCommand(text: string, flags: PromptFlags): Promise<number> {
  if (text.trim() === "") throw new UsageError("The prompt is empty.");
  checkWorkspace(flags.cwd);
  if (flags.realModel && needsModel(flags))
    throw new UsageError("These flags script the model's answer, so --real-model does not go with them.");
  const choices = withOwnModel(
    withoutSnapshot(await withConfig(needsModel(flags) ? { ...flags, scriptedModel: true } : flags)),
  );
  if (choices.protocol === "both") throw new UsageError("One turn is in one version. Give --protocol 1 or 2.");
  checkOneClient(flags, "One turn");
  // A config's list is for the suite.
  choices.client &&= clientsIn(choices.client)[0];
  const step = promptStepOf(text, flags, choices.scriptedModel === true);
  const launch = await launchOf(choices);
  const { screen, options, observers, deliver } = await prepareReporting(choices, filesOf(launch.command, choices));
  const wanted = { cancel: step.cancel !== undefined, modelEnding: flags.modelEnds !== undefined };

  let turn: TurnResult | undefined;
  let [running, isStopped] = [undefined as RunningTurn | undefined, false];
  const pressStop = (): boolean => {
    if (!running || running.isOver) return false;
    isStopped = true;
    screen.print(["", "Stop. Ctrl-C again ends the agent at once."]);
    // The turn's own wait gets whatever goes wrong.
    running.cancel().catch(() => {});
    return true;
  };
  const onStart = (started: RunningTurn): void => {
    running = started;
    // A try that was set aside has had the Ctrl-C.
    if (isStopped) pressStop();
  };
  const run = async (driver: Driver): Promise<void> => {
    const runner = new StepRunner(driver, { retriesForMs: undefined, listenMs: PATIENCE.readingCancel });
    const played = await runner.turn(step, { onStart });
    turn = played.result;
    await (await runner.sessions.agent()).quiet(500);
    for (const control of isStopped ? [] : controlsFor(step, played, driver.usesModel)) await runner.turn(control);
  };

  const redactor = redactorFor(settingsOf({ ...options, ...launch }));
  let [rows, roomForDetails] = [0, MOST_DETAILS];
  const detailLines = (details: string[]): string[] => {
    const shown = details.slice(0, roomForDetails);
    roomForDetails -= shown.length;
    if (shown.length < details.length) shown.push(`… ${counted(details.length - shown.length, "line")} not shown`);
    // Taking the colours out of a tool's output may put a secret together again.
    return shown.map((line) => `${screen.paint.dim(GUTTER)} ${inert(redactor.text(line))}`);
  };
  const timeline = new Timeline((row, details = []) => {
    folding.refresh();
    if (++rows <= MOST_ROWS) screen.print([excerptLine(row, screen.paint), ...detailLines(details)]);
    else if (rows === MOST_ROWS + 1)
      screen.print([`The timeline stops at the limit of ${MOST_ROWS} lines; --trace-dir keeps everything.`]);
  });
  const folding = setInterval(() => timeline.flush(), FOLD_MS);
  const began = (): void => {
    timeline.flush();
    if (rows > 0) screen.print(["", "That try is set aside, and the turn begins again.", ""]);
  };
  const signal = stopOnSignals(pressStop);
  const report = await runScenarios(
    [{ id: "prompt/turn", summary: "One turn", isUsers: true, run }],
    { ...options, ...launch, signal },
    {
      workspace: flags.cwd,
      named: wanted.cancel ? ["cancel"] : wanted.modelEnding ? ["ending"] : undefined,
      observers: [...observers, { began, event: (_, event, describe) => timeline.add(event, describe) }],
    },
  ).finally(() => clearInterval(folding));
  timeline.flush();
  await deliver(report, (_, paint) => [
    "",
    ...explainTurn(report, RULES, turn?.stopReason, turn?.error?.code, wanted).map(inert),
    "",
    ...renderFindings(report, paint, choices.verbose ? "all" : "usual"),
    ...renderVerdict(report, paint),
  ]);
  return exitCodeOf(report, signal);
}
