import { clientsIn } from "../../client/profiles/names.js";
import type { CheckOptions } from "../../run/options.js";
import { checkOneClient, rolesIn } from "../../run/plan.js";
import { withServices } from "../../run/services.js";
import { UsageError } from "../../support/errors.js";
import { inert } from "../../support/text.js";
import { LONGEST_MS } from "../../support/time.js";
import { Latch } from "../../support/wait.js";
import type { CheckRun } from "../check-once.js";
import type { Choices } from "../config.js";
import { costNotice } from "../cost-notice.js";
import { errorText } from "../exit.js";
import { checkWorkspace, flagOf, launchOf } from "../launch.js";
import { prepareReporting } from "../reporting.js";
import type { Screen } from "../screen.js";
import { withoutSnapshot } from "../snapshot-choice.js";
import { Workbench } from "../workbench/bench.js";
import { Library } from "../workbench/library.js";
import { serve } from "../workbench/server.js";
import { siteOf } from "../workbench/site.js";
import { reloadOnChanges } from "../workbench/watching.js";

const OF_A_RUN = [
  "json",
  "junit",
  "html",
  "traceDir",
  "updateBaseline",
  "snapshot",
  "updateSnapshot",
  "bail",
  "explore",
  "seed",
  "skip",
  "include",
  "jobs",
  "shard",
] as const;

/** What a config says of reports and of several clients is for the suite. */
function forWorkbench(choices: Choices, flags: Choices): Choices {
  const refused = OF_A_RUN.find((key) => flags[key] !== undefined);
  if (refused)
    throw new UsageError(`The workbench is no run with a report, so ${flagOf(refused)} does not go with --ui.`);
  if (flags.protocol === "both") throw new UsageError("A conversation is in one version. Give --protocol 1 or 2.");
  checkOneClient(flags, "A conversation");
  checkWorkspace(flags.cwd);
  const own: Choices = {
    ...withoutSnapshot(choices),
    ...Object.fromEntries(OF_A_RUN.map((key) => [key, undefined])),
    only: flags.only,
    client: choices.client && clientsIn(choices.client)[0],
    protocol: choices.protocol === "both" ? undefined : choices.protocol,
  };
  rolesIn(own);
  return own;
}

export async function uiCommand(given: CheckRun, flags: Choices): Promise<number> {
  const run = { ...given, choices: forWorkbench(given.choices, flags) };
  const launch = await launchOf(run.choices);
  const { screen, options } = await prepareReporting(run.choices);
  // A debugger may hold the agent. Services keep their deadline.
  const { timeout = LONGEST_MS, startupTimeout = LONGEST_MS } = flags;
  await withServices({ ...options, ...launch, signal: run.signal }, (served) =>
    openWorkbench(run, { ...served, timeout, startupTimeout }, screen),
  );
  return run.signal.reason;
}

/** Until the options' signal, or a fault of our own. */
async function openWorkbench(run: CheckRun, options: CheckOptions, screen: Screen): Promise<void> {
  const { choices } = run;
  const over = new Latch();
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    failures.push(error);
    over.open();
  };
  const tell = (error: unknown): void =>
    error instanceof UsageError ? screen.print([errorText(error.message)]) : fail(error);
  const library = new Library(run, options);
  const first = await library.open();
  const bench = new Workbench({ options, workspace: choices.cwd, library, fail });
  try {
    const watched = choices.watch ? await reloadOnChanges(bench, choices, tell) : [];
    if (first) screen.print(costNotice([first], choices));
    await (first ? bench.playScenario(first.id) : bench.begin());
    const served = await serve(siteOf(bench, library, run, fail));
    screen.print([
      `The workbench is at ${screen.paint.bold(served.url)}`,
      ...(watched.length > 0 ? [inert(`Watching ${watched.join(", ")}.`)] : []),
      screen.paint.dim("Whoever has that address can make the agent run commands. Ctrl-C ends it."),
    ]);
    // With no browser to open, the address above serves.
    if (!process.env.CI) void import("open").then(({ default: open }) => open(served.ticketUrl)).catch(() => {});
    options.signal?.addEventListener("abort", () => over.open());
    if (!options.signal?.aborted) await over.opened;
    served.close();
  } finally {
    await bench.run.close();
  }
  if (failures.length > 0) throw failures[0];
}
