import { appendFileSync, existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { canBeKnown, isPart, noticesOnNews } from "../judge/engine/baseline-changes.js";
import type { BaselineEntry, Report } from "../judge/results.js";
import { conclude } from "../judge/verdict.js";
import { annotations, stepSummary } from "../report/github.js";
import { EventSpool } from "../report/html/spool.js";
import { renderJson } from "../report/json.js";
import type { RenderOptions } from "../report/next-steps.js";
import { renderTerminal } from "../report/terminal.js";
import { ALL_RULES } from "../rules/index.js";
import type { Observer } from "../run/observer.js";
import type { CheckOptions } from "../run/options.js";
import { prepareTraceDir } from "../run/trace-dir.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { inert } from "../support/text.js";
import { checkWritable, realPlace, writeWhole } from "../support/whole-file.js";
import type { Choices } from "./config.js";
import { loadModules } from "./modules.js";
import { writeToStdout } from "./output-file.js";
import { type Screen, screenOn } from "./screen.js";

const FORMATS = ["json", "junit", "html"] as const;

/** All that a command needs to judge by the user's policy and to hand in its report. */
export interface Reporting {
  screen: Screen;
  options: Omit<CheckOptions, "command">;
  observers: Observer[];
  /** Writes the report everywhere that it was asked for. `render` gives what the screen shows. */
  deliver(report: Report, render?: typeof renderTerminal): Promise<void>;
  /** For a run whose report nobody wants. */
  discard(): void;
}

/** Checks every destination first, so that no run is wasted. `inputs` are files that a report must not replace. */
export async function prepareReporting(
  choices: Choices,
  inputs: string[] = [],
  kind: RenderOptions["kind"] = "part",
  selection: Pick<Choices, "only" | "skip"> = {},
): Promise<Reporting> {
  const { strict = false, updateBaseline = false } = choices;
  if (updateBaseline && !choices.baseline) throw new UsageError("--update-baseline needs --baseline <file>.");
  if (updateBaseline && choices.bail)
    throw new UsageError("Writing a baseline takes all of a run's findings, so --bail does not go with it.");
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
  const spool = new EventSpool();
  const renderOptions = {
    kind,
    strict,
    verbose: choices.verbose,
    hasBaseline: baseline !== undefined,
    isChosen: choices.only !== undefined,
    narrowing: { only: selection.only, skip: selection.skip, rules: choices.rules },
  };
  const renderers = {
    json: async (report: Report) => renderJson(report),
    junit: async (report: Report) => (await import("../report/junit.js")).renderJunit(report, strict),
    html: async (report: Report) => (await import("../report/html/page.js")).renderHtml(report, renderOptions, spool),
  };
  const extraScenarios = [...(choices.extraScenarios ?? []), ...extensions.extraScenarios];
  const options = { ...choices, ...extensions, extraScenarios, baseline: baseline?.entries };

  return {
    screen,
    options,
    observers: choices.html ? [spool] : [],
    discard: () => spool.close(),
    async deliver(report, render = renderTerminal) {
      if (updateBaseline && baselines && baseline) {
        if (report.interrupted) report.notices.push("The baseline was left as it was.");
        else {
          const summary = baselines.updateBaseline(baseline, report, kind === "suite" && !isPart(choices));
          rebase(report, baseline.entries, strict);
          report.notices.push(summary);
        }
      }
      screen.print(render(report, screen.paint, renderOptions));
      if (process.env.GITHUB_ACTIONS === "true") tellGitHub(report, strict, screen);
      const writes = await Promise.allSettled(
        FORMATS.map(async (format) => {
          const path = choices[format];
          if (path === undefined) return;
          const text = await renderers[format](report);
          if (path === "-") return writeToStdout(text);
          // Another file may have come there during the run.
          checkWritable(path, `--${format}`, format);
          writeWhole(path, text);
        }),
      );
      spool.close();
      for (const write of writes) if (write.status === "rejected") throw write.reason;
    },
  };
}

const realFolder = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

function checkDestinations(choices: Choices, inputs: string[]): void {
  const taken = new Map(
    [...inputs, choices.config ?? [], choices.registry ?? [], choices.modules ?? []]
      .flat()
      .map((path) => [realPlace(path), "an input"]),
  );
  for (const key of ["baseline", "snapshot", ...FORMATS] as const) {
    const path = choices[key];
    if (path === undefined) continue;
    const place = path === "-" ? "stdout" : realPlace(path);
    if (taken.has(place)) throw new UsageError(`--${key} cannot go to ${place}, which is ${taken.get(place)}.`);
    const isTrace =
      choices.traceDir !== undefined &&
      /\.(ndjson|jsonl)$/.test(place) &&
      realFolder(dirname(place)) === realFolder(choices.traceDir);
    if (isTrace) throw new UsageError(`--${key} cannot go to ${place}, which would be taken for a trace.`);
    taken.set(place, `used by --${key}`);
    // A file that is no baseline is refused when it is read.
    if (key === "baseline" && choices.updateBaseline) checkWritable(path, "--baseline");
    if (key !== "baseline" && key !== "snapshot" && path !== "-") checkWritable(path, `--${key}`, key);
  }
}

/** Makes the report say what the next run will, now that its findings are known. */
function rebase(report: Report, before: BaselineEntry[], strict: boolean): void {
  const outdated = new Set(noticesOnNews(report, before));
  report.notices = report.notices.filter((notice) => !outdated.has(notice));
  for (const finding of report.findings.filter(canBeKnown)) finding.known = true;
  report.staleBaseline = [];
  conclude(report, strict);
}

function tellGitHub(report: Report, strict: boolean, screen: Screen): void {
  screen.print(annotations(report, strict, process.env.GITHUB_WORKSPACE));
  try {
    const path = process.env.GITHUB_STEP_SUMMARY;
    if (path) appendFileSync(path, stepSummary(report, statSync(path, { throwIfNoEntry: false })?.size));
  } catch (error) {
    // Nobody asked for the summary, so losing it must not cost the verdict.
    screen.print([`The step summary could not be written: ${inert(reasonOf(error))}.`]);
  }
}
