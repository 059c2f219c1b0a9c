import { CommanderError } from "commander";
import type { Scenario } from "../drive/scenario.js";
import { UsageError } from "../support/errors.js";
import { EXIT, errorText } from "./exit.js";
import { dispatch } from "./program.js";

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof UsageError) {
    console.error(`acp-check: ${errorText(error.message)}`);
    return EXIT.usage;
  }
  const lines = String(error instanceof Error ? error.stack : error).split("\n");
  console.error(
    [
      "acp-check failed. This is a fault of acp-check, not of the agent; please report it.",
      ...lines.map(errorText),
    ].join("\n"),
  );
  return EXIT.harnessFault;
}

export async function main(argv: string[], suites: readonly Scenario[]): Promise<never> {
  process.on("uncaughtException", (error) => process.exit(explain(error)));
  const streams = [process.stdout, process.stderr];
  // A reader that has gone, as `head` does, is no reason to lose the report files or the exit code.
  for (const stream of streams) stream.on("error", () => {});
  const code = await dispatch(argv, suites).catch(explain);
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write("", flushed))));
  return process.exit(code);
}
