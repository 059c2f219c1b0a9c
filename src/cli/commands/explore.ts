import { randomInt } from "node:crypto";
import { clientInLabel } from "../../client/profiles/names.js";
import { type ExplorePlan, explore } from "../../features/explore/explore.js";
import { sameFinding } from "../../judge/engine/baseline.js";
import type { Report } from "../../judge/results.js";
import { conclude } from "../../judge/verdict.js";
import { SYSTEM } from "../../machine/system/index.js";
import { reasonOf } from "../../support/errors.js";
import { counted, inert, lineFor, showTime } from "../../support/text.js";
import { millisecondsOf } from "../../support/time.js";
import type { CheckRun } from "../check-once.js";
import { filesOf, launchOf } from "../launch.js";
import { prepareScenarioFolder, saveScenario } from "../output-file.js";
import { prepareReporting } from "../reporting.js";
import type { Screen } from "../screen.js";

const PROGRESS_LINES = 6;

const line = (words: string[]): string => lineFor(SYSTEM.name, words);

export async function exploreOnce({ choices: given, signal, rerun }: CheckRun): Promise<Report> {
  const choices = { ...given, scriptedModel: true, only: undefined };
  const { explore: time = "", seed = randomInt(1_000_000), saveScenarios: folder } = choices;
  const timeMs = millisecondsOf("explore", time);
  const launch = await launchOf(choices);
  const { screen, options, observers, deliver } = await prepareReporting(choices, filesOf(launch.command, choices));
  if (folder !== undefined) prepareScenarioFolder(folder);

  screen.print([`Exploring for ${showTime(timeMs)} with --seed ${seed}. Ctrl-C keeps what was found.`]);
  const flags = ["--explore", time, "--seed", String(seed)];
  const plan = { seed, timeMs, progress: progressOn(screen, timeMs) };
  const report = await explore({ ...options, ...launch, signal }, plan, {
    observers,
    rerun: (_, role) => rerun([...flags, ...role]),
  });
  screen.print([""]);
  if (signal.aborted && !report.interrupted) {
    Object.assign(report, { interrupted: true, conclusive: false });
    conclude(report, options.strict);
  }
  try {
    if (folder !== undefined) save(report, folder, flags);
  } catch (error) {
    // What was found is printed all the same.
    report.notices.push(reasonOf(error));
  }
  await deliver(report);
  return report;
}

/** A finding whose file has been seen to show it is run again from there. */
function save({ exploration, findings }: Report, folder: string, flags: string[]): void {
  for (const found of exploration?.found ?? []) {
    const { file, id, text } = saveScenario(folder, found.scenario, found.text);
    Object.assign(found, { file, text });
    const finding = findings.find(
      (one) => sameFinding(one, found) && clientInLabel(one.scenarios[0] ?? "") === (found.client ?? "desktop"),
    );
    if (!finding?.rerun || found.recurrences === 0) continue;
    // The line has been cleared of secrets, so it is changed and not made anew.
    finding.rerun = finding.rerun.replace(line(flags), () => line(["--scenario", file, "--only", id]));
  }
}

function progressOn({ print, paint }: Screen, timeMs: number): ExplorePlan["progress"] {
  const [startedAt, everyMs] = [performance.now(), Math.min(10_000, timeMs / PROGRESS_LINES)];
  let shownAt = startedAt;
  const tell = (text: string): void => {
    shownAt = performance.now();
    print([`  ${paint.dim(`${Math.round((shownAt - startedAt) / 1000)} s`.padStart(6))}  ${text}`]);
  };
  return {
    played: (count) => performance.now() - shownAt >= everyMs && tell(counted(count, "conversation")),
    found: ({ severity, rule, subject }) =>
      tell(`${paint[severity === "error" ? "red" : "yellow"](severity)}  ${rule}  ${inert(`[${subject}]`)}`),
    shrinking: (count) => tell(`shrinking ${counted(count, "finding")}, for ${showTime(timeMs)} at most`),
  };
}
