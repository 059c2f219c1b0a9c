import { join } from "node:path";
import { folderWith, only, ROOT, reportFrom } from "./cli.js";

export const workaday = (...habits) => [process.execPath, join(ROOT, "test/agents/workaday.js"), ...habits];

/** Runs two scenarios with no config, for a user whose HOME and variables are given. */
export async function defaultRun(command, { flags = [], home = folderWith(), env = {}, cwd = folderWith() } = {}) {
  const args = [...only("turn/text", "turn/several"), ...flags, "--", ...command];
  const run = await reportFrom(args, { cwd, extendEnv: false, env: { PATH: process.env.PATH, HOME: home, ...env } });
  const { notices, scenarios, rules } = run.report;
  return {
    ...run,
    said: notices.join("\n"),
    prompts: scenarios.reduce((sum, { prompts }) => sum + prompts, 0),
    usedModel: rules.find(({ id }) => id === "turn/completes").outcome === "passed",
  };
}
