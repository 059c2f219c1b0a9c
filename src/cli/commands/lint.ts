import { lintTraces, tracesAt } from "../../run/lint.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf } from "../exit.js";
import { invocation } from "../invocation.js";
import { flagWords } from "../launch.js";
import { prepareReporting } from "../reporting.js";
import { withSnapshot, withUsualSnapshot } from "../snapshot-choice.js";

export async function lintCommand(paths: string[], flags: Choices): Promise<number> {
  const choices = withUsualSnapshot(await withConfig(flags));
  const again = (words: string[]): string[] => [
    ...invocation(),
    "lint",
    ...words,
    ...flagWords(flags, ["config"]),
    ...paths,
  ];
  const { options, observers, deliver } = await prepareReporting(
    { ...withSnapshot(choices, flags, again), traceDir: undefined },
    paths.flatMap(tracesAt),
    "lint",
  );
  const report = await lintTraces(paths, options, observers);
  await deliver(report);
  return exitCodeOf(report);
}
