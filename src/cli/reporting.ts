import { appendFileSync } from "node:fs";
import { applyBaseline } from "../judge/baseline.js";
import type { Report } from "../judge/results.js";
import { failsRun } from "../judge/verdict.js";
import { annotations, stepSummary } from "../report/github.js";
import { renderJson } from "../report/json.js";
import { renderTerminal } from "../report/terminal.js";
import { TimelineStore } from "../report/timeline.js";
import { ALL_RULES } from "../rules/index.js";
import type { Observer } from "../run/observer.js";
import type { CheckOptions } from "../run/options.js";
import { prepareTraceDir } from "../run/trace-dir.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { inert } from "../support/text.js";
import type { Choices } from "./config.js";
import { loadModules } from "./modules.js";
import { checkWritable, realPlace, writeWhole } from "./output-file.js";
import { type Screen, screenOn } from "./screen.js";

const FORMATS = ["json", "junit", "html"] as const;

/** All that a command needs to judge by the user's policy and to hand in its report. */
export interface Reporting {
  screen: Screen;
  options: Omit<CheckOptions, "command">;
  observers: Observer[];
  /** Writes the report everywhere that it was asked for. `render` gives what the screen shows. */
  deliver(report: Report, render?: typeof renderTerminal): Promise<void>;
}

/** Checks every destination first, so that no run is wasted. `inputs` are files that a report must not replace. */
export async function prepareReporting(choices: Choices, inputs: string[] = []): Promise<Reporting> {
  const { strict = false, updateBaseline = false } = choices;
  if (updateBaseline && !choices.baseline) throw new UsageError("--update-baseline needs --baseline <file>.");
  if (choices.traceDir !== undefined) prepareTraceDir(choices.traceDir);
  checkDestinations(choices, inputs);
  const extensions = await loadModules(choices.modules);
  const baselines = choices.baseline === undefined ? undefined : await import("./baseline-file.js");
  const baseline = baselines?.readBaseline(
    choices.baseline ?? "",
    updateBaseline,
    [...ALL_RULES, ...extensions.extraRules].map(({ id }) => id),
  );
  const screen = screenOn(FORMATS.some((format) => choices[format] === "-") ? "stderr" : "stdout");
  const timelines = new TimelineStore();
  const renderers = {
    json: async (report: Report) => renderJson(report),
    junit: async (report: Report) => (await import("../report/junit.js")).renderJunit(report, strict),
    html: async (report: Report) => (await import("../report/html/page.js")).renderHtml(report, timelines),
  };
  const options = { ...choices, ...extensions, baseline: baseline?.entries };

  return {
    screen,
    options,
    observers: choices.html ? [timelines] : [],
    async deliver(report, render = renderTerminal) {
      if (updateBaseline && baselines && baseline) {
        if (report.interrupted) report.notices.push("The baseline was left as it was.");
        else {
          const { entries, summary } = baselines.updateBaseline(baseline, report);
          rebase(report, entries, strict);
          report.notices.push(summary);
        }
      }
      screen.print(render(report, screen.paint));
      if (process.env.GITHUB_ACTIONS === "true") tellGitHub(report, strict, screen);
      for (const format of FORMATS) {
        const path = choices[format];
        if (path === "-") process.stdout.write(await renderers[format](report));
        else if (path !== undefined) writeWhole(path, await renderers[format](report));
      }
    },
  };
}

function checkDestinations(choices: Choices, inputs: string[]): void {
  const taken = new Map(
    [...inputs, choices.config ?? [], choices.registry ?? []].flat().map((path) => [realPlace(path), "an input"]),
  );
  for (const key of ["baseline", ...FORMATS] as const) {
    const path = choices[key];
    if (path === undefined) continue;
    const place = path === "-" ? "stdout" : realPlace(path);
    if (taken.has(place)) throw new UsageError(`--${key} cannot go to ${place}, which is ${taken.get(place)}.`);
    taken.set(place, `used by --${key}`);
    if (key === "baseline" ? choices.updateBaseline : path !== "-") checkWritable(path, `--${key}`);
  }
}

/** Makes the report say what the next run will, now that its findings are known. */
function rebase(report: Report, entries: Report["staleBaseline"], strict: boolean): void {
  report.staleBaseline = [];
  applyBaseline(report, entries);
  if (!report.findings.some((finding) => failsRun(finding, strict)))
    report.verdict = report.conclusive ? "pass" : "inconclusive";
}

function tellGitHub(report: Report, strict: boolean, screen: Screen): void {
  screen.print(annotations(report, strict));
  try {
    if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, stepSummary(report));
  } catch (error) {
    // Nobody asked for the summary, so losing it must not cost the verdict.
    screen.print([`The step summary could not be written: ${inert(reasonOf(error))}.`]);
  }
}
