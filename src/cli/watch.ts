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
  let quitting = false;
  const again = (): void => round.abort();
  const quit = (): void => {
    quitting = true;
    again();
  };
  signal.addEventListener("abort", quit);
  const changes = new AgentChanges(paths, again);
  await changes.listen(choices);
  onKeys(again, quit);

  let last: Report | undefined;
  let open: Finding[] | undefined;
  while (!quitting) {
    round = new AbortController();
    const due = new Latch();
    round.signal.addEventListener("abort", () => due.open());
    changes.runStarted();
    try {
      const traces: TraceResult[] = [];
      const report = await checkOnce({
        ...run,
        signal: round.signal,
        observers: [{ finished: (trace) => traces.push(trace) }],
        first: open?.flatMap(({ scenarios }) => scenarios.slice(0, 1).map(withoutClient)),
      });
      if (!report.interrupted) [last, open] = [report, tellChanges(screen, open, report, traces)];
    } catch (error) {
      // Halfway through a rebuild the program may be missing. On the first run, it is the user's to correct.
      if (!(error instanceof UsageError) || !last) throw error;
      screen.print([errorText(error.message)]);
    }
    const written = await changes.runEnded();
    if (written.length > 0)
      screen.print([
        inert(
          `Not run again for ${listed(written)}: what changes in two runs in a row is taken for the agent's own output.`,
        ),
      ]);
    if (!due.isOpen)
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

/** Says what was fixed and what is new. Returns the findings that are still open, which includes any not checked this time. */
function tellChanges(
  { print, paint }: Screen,
  before: Finding[] | undefined,
  report: Report,
  traces: TraceResult[],
): Finding[] {
  const now = report.findings.filter(({ severity }) => severity !== "note");
  if (!before) return now;
  const isSame = (a: Finding, b: Finding): boolean => sameFinding(a, b) && isDeepStrictEqual(a.diff, b.diff);
  const absent = before.filter((old) => !now.some((finding) => isSame(old, finding)));
  const wentRight = seenRightIn(report, traces, {});
  const fixed = absent.filter((old) =>
    old.diff ? report.snapshot?.outcome === "same" : entriesOf(old, []).every(wentRight),
  );
  const fresh = now.filter((finding) => !before.some((old) => isSame(old, finding)));
  const line =
    (label: string) =>
    ({ rule, subject, protocolVersion }: Finding) =>
      `${label}  ${rule}  ${inert(labelOf(`[${subject}]`, protocolVersion))}`;
  const lines = [...fixed.map(line(paint.green("fixed"))), ...fresh.map(line(paint.red("new  ")))];
  print(["", ...(lines.length > 0 ? lines : ["Nothing was fixed, and nothing is new."])]);
  return [...now, ...absent.filter((old) => !fixed.includes(old))];
}
