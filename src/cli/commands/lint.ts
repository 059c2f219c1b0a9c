import { lintTraces, tracesAt } from "../../run/lint.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf } from "../exit.js";
import { prepareReporting } from "../reporting.js";

export async function lintCommand(paths: string[], flags: Choices): Promise<number> {
  const { options, observers, deliver } = await prepareReporting(
    { ...(await withConfig(flags)), traceDir: undefined },
    paths.flatMap(tracesAt),
    "lint",
  );
  const report = await lintTraces(paths, options, observers);
  await deliver(report);
  return exitCodeOf(report);
}
