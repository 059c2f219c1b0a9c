import { statSync } from "node:fs";
import type { Driver } from "../../driver/driver.js";
import type { TurnResult } from "../../driver/turn-log.js";
import type { PromptOptions } from "../../driver/turn-options.js";
import { explainTurn } from "../../judge/turn-verdict.js";
import { excerptLine, renderFindings, renderVerdict } from "../../report/terminal.js";
import { Timeline } from "../../report/timeline.js";
import { runScenarios } from "../../run/run.js";
import type { ModelStep } from "../../stubs/model/step.js";
import { ENDS } from "../../stubs/model/step.js";
import { UsageError } from "../../support/errors.js";
import { inert, show } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { filesOf, launchOf } from "../launch.js";
import { prepareReporting } from "../reporting.js";

export interface PromptFlags extends Choices {
  cancelAfter?: string;
  cancelAt?: "chunk" | "tool" | "permission";
  cwd?: string;
  modelEnds?: string;
  modelRuns?: string;
}

const ANSWER = "This is the scripted model's answer, which comes in several pieces.";
const FOLD_MS = 500;
const MOST_ROWS = 2000;

export async function promptCommand(text: string, flags: PromptFlags): Promise<number> {
  if (text.trim() === "") throw new UsageError("The prompt is empty.");
  if (flags.cwd !== undefined && !statSync(flags.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--cwd ${flags.cwd} is not a folder.`);
  const cancelAfterMs = flags.cancelAfter === undefined ? undefined : delayOf("cancel-after", flags.cancelAfter);
  const ending = endingOf(flags.modelEnds);
  const choices = await withConfig(flags.modelEnds || flags.modelRuns ? { ...flags, scriptedModel: true } : flags);
  const launch = await launchOf(choices);
  const { screen, options, observers, deliver } = await prepareReporting(choices, filesOf(launch.command, choices));
  const wanted = {
    cancel: flags.cancelAt !== undefined || cancelAfterMs !== undefined,
    modelEnding: ending !== undefined,
  };

  let turn: TurnResult | undefined;
  const run = async (driver: Driver): Promise<void> => {
    const session = await driver.open();
    const permission = flags.cancelAt === "permission" ? "hold" : (flags.permissions ?? "reject");
    const script = choices.scriptedModel ? scriptFor(driver, flags, ending) : {};
    const running = session.start(text, { ...script, permission, cancelAtOnce: cancelAfterMs === 0 });
    const isDue =
      cancelAfterMs !== 0 && (flags.cancelAt ? await running.reaches(flags.cancelAt) : cancelAfterMs !== undefined);
    turn = await (isDue && (!cancelAfterMs || (await running.lasts(cancelAfterMs)))
      ? running.cancel()
      : running.finish());
    await session.agent.quiet(500);
  };

  let rows = 0;
  const timeline = new Timeline((row) => {
    folding.refresh();
    if (++rows <= MOST_ROWS) screen.print([excerptLine(row, screen.paint)]);
    else if (rows === MOST_ROWS + 1)
      screen.print([`The timeline stops at the limit of ${MOST_ROWS} lines; --trace-dir keeps everything.`]);
  });
  const folding = setInterval(() => timeline.flush(), FOLD_MS);
  const signal = stopOnSignals();
  const report = await runScenarios(
    [{ id: "prompt/turn", summary: "One turn", run }],
    { ...options, ...launch, signal },
    {
      workspace: flags.cwd,
      named: wanted.cancel ? ["cancel"] : wanted.modelEnding ? ["ending"] : undefined,
      observers: [...observers, { event: (_, event, describe) => timeline.add(event, describe) }],
    },
  ).finally(() => clearInterval(folding));
  timeline.flush();
  await deliver(report, (_, paint) => [
    "",
    ...explainTurn(report, turn?.stopReason, turn?.error?.code, wanted).map(inert),
    "",
    ...renderFindings(report.findings, paint),
    ...renderVerdict(report, paint),
  ]);
  return exitCodeOf(report, signal);
}

function endingOf(name: string | undefined): ModelStep | undefined {
  if (name === undefined) return undefined;
  if (name === "text") return {};
  const end = ENDS.find((known) => known === name);
  if (end) return { end };
  if (/^http-[45]\d\d$/.test(name)) return { fail: Number(name.slice(-3)) };
  throw new UsageError(`--model-ends must be text, ${ENDS.join(", ")} or http-<status>; got ${show(name)}.`);
}

/** Unless the user chose an ending, the model brings about the moment that is to be cancelled, and then waits. */
function scriptFor(
  driver: Driver,
  { cancelAt, cancelAfter, modelRuns }: PromptFlags,
  ending: ModelStep | undefined,
): PromptOptions {
  const waits = !ending && (cancelAt !== undefined || cancelAfter !== undefined);
  const answer: ModelStep = {
    say: ANSWER,
    ...ending,
    hold: waits && cancelAt !== "permission" ? "after-first-token" : undefined,
  };
  if (modelRuns) return { model: [{ shell: modelRuns }, answer] };
  if (cancelAt !== "tool" && cancelAt !== "permission") return { model: answer };
  const job = driver.job({ long: cancelAt === "tool" });
  return { model: [{ shell: job.command }, answer], watch: [job] };
}
