import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { withoutClient } from "../client/profiles/names.js";
import { sameFinding } from "../judge/engine/baseline.js";
import { entriesOf, seenRightIn } from "../judge/engine/baseline-changes.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Finding, Report } from "../judge/results.js";
import { SYSTEM } from "../machine/system/index.js";
import { labelOf } from "../protocol/versions.js";
import { UsageError } from "../support/errors.js";
import { inert, listed } from "../support/text.js";
import { Latch } from "../support/wait.js";
import { type CheckRun, checkOnce } from "./check-once.js";
import type { Choices } from "./config.js";
import { errorText, exitCodeOf } from "./exit.js";
import { launchOf } from "./launch.js";
import { scenarioFilesOf } from "./modules.js";
import { type Screen, screenOn } from "./screen.js";
import { AgentChanges } from "./watch-changes.js";

/** Checks again whenever the agent changes or a key is pressed. */
export async function watch(run: CheckRun): Promise<number> {
  const { choices, signal } = run;
  const screen = screenOn([choices.json, choices.junit, choices.html].includes("-") ? "stderr" : "stdout");
  const paths = await pathsToWatch(choices);
  let round = new AbortController();
  let due = new Latch();
  let quitting = false;
  const again = (): void => {
    round.abort();
    due.open();
  };
  const quit = (): void => {
    quitting = true;
    again();
  };
  signal.addEventListener("abort", quit);
  const changes = new AgentChanges(paths, again, () => round.abort());
  await changes.listen(choices);
  onKeys(again, quit);

  let last: Report | undefined;
  let open: Finding[] | undefined;
  while (!quitting) {
    round = new AbortController();
    due = new Latch();
    changes.runStarted();
    try {
      const traces: TraceResult[] = [];
      const report = await checkOnce({
        ...run,
        signal: round.signal,
        observers: [{ finished: (trace) => traces.push(trace) }],
        first: open?.flatMap(({ scenarios }) => scenarios.slice(0, 1).map(withoutClient)),
        remarksOn: (trace) =>
          goneFrom(trace, open ?? []).map(lineOf(screen.paint.green("gone "), ` from ${trace.scenario.id}`)),
        isSuperseded: () => !quitting,
      });
      if (!report.interrupted) [last, open] = [report, tellChanges(screen, open, report, traces)];
    } catch (error) {
      // Halfway through a rebuild the program may be missing. On the first run, it is the user's to correct.
      if (!(error instanceof UsageError) || !last) throw error;
      screen.print([errorText(error.message)]);
    }
    const written = await changes.runEnded(round.signal.aborted);
    if (written.length > 0)
      screen.print([
        inert(
          `Not run again for ${listed(written)}: what changes in two runs in a row is taken for the agent's own output.`,
        ),
      ]);
    if (!round.signal.aborted)
      screen.print([
        "",
        screen.paint.dim(
          inert(
            `Watching ${paths.join(", ")}.${process.stdin.isTTY ? " Press any key to run again, or q to quit." : ""}`,
          ),
        ),
      ]);
    await due.opened;
    screen.print([""]);
  }
  return exitCodeOf(last ?? { verdict: "inconclusive" }, signal);
}

/** The program, and those of its arguments that are files, such as an interpreter's script. */
export async function pathsToWatch(choices: Choices): Promise<string[]> {
  const { folder = ".", watchPath = [] } = choices;
  const missing = watchPath.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`Cannot watch ${missing}: no such file or folder.`);
  const [program = "", ...args] = (await launchOf(choices)).command;
  const files = args.map((word) => resolve(folder, word)).filter((path) => existsSync(path) && statSync(path).isFile());
  const scenarios = (await scenarioFilesOf(choices)).flatMap(({ file }) => file ?? []);
  return [
    SYSTEM.locate(program, process.env, folder ?? ".") ?? [],
    ...files,
    ...[...watchPath, ...scenarios].map((path) => resolve(path)),
  ].flat();
}

function onKeys(again: () => void, quit: () => void): void {
  if (!process.stdin.isTTY) return;
  process.stdin.setRawMode(true).on("data", (bytes) => {
    const key = String(bytes);
    if (key === "\u0003") process.emit("SIGINT");
    else if (key === "q" || key === "\u0004") quit();
    else again();
  });
}

const isSame = (a: Finding, b: Finding): boolean => sameFinding(a, b) && isDeepStrictEqual(a.diff, b.diff);

const lineOf =
  (label: string, end = "") =>
  ({ rule, subject, protocolVersion }: Finding): string =>
    `${label}  ${rule}  ${inert(labelOf(`[${subject}]`, protocolVersion) + end)}`;

/** The open findings that this scenario was played early for, and whose situation has gone right in it. */
function goneFrom(trace: TraceResult, open: Finding[]): Finding[] {
  const { id } = trace.scenario;
  const found = trace.byRule.flatMap(({ findings }) => findings);
  const wentRight = seenRightIn({ conclusive: trace.doubts.length === 0, interrupted: false }, [trace], {});
  return open.filter((old) => {
    const entries = old.scenarios[0] === id && !found.some((now) => sameFinding(old, now)) ? entriesOf(old, []) : [];
    const own = entries.filter(({ scenario }) => scenario === withoutClient(id));
    return own.length > 0 && own.every((entry) => wentRight({ ...entry, alsoIn: undefined }));
  });
}

/** Says what was fixed and what is new. Returns the findings that are still open, which includes any not checked this time. */
function tellChanges(
  { print, paint }: Screen,
  before: Finding[] | undefined,
  report: Report,
  traces: TraceResult[],
): Finding[] {
  const now = report.findings.filter(({ severity }) => severity !== "note");
  if (!before) return now;
  const absent = before.filter((old) => !now.some((finding) => isSame(old, finding)));
  const wentRight = seenRightIn(report, traces, {});
  const fixed = absent.filter((old) =>
    old.diff ? report.snapshot?.outcome === "same" : entriesOf(old, []).every(wentRight),
  );
  const fresh = now.filter((finding) => !before.some((old) => isSame(old, finding)));
  const lines = [...fixed.map(lineOf(paint.green("fixed"))), ...fresh.map(lineOf(paint.red("new  ")))];
  print(["", ...(lines.length > 0 ? lines : ["Nothing was fixed, and nothing is new."])]);
  return [...now, ...absent.filter((old) => !fixed.includes(old))];
}
