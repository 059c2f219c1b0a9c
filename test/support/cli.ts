import { join, resolve } from "node:path";
import { execa } from "execa";
import { SYSTEM } from "../../src/machine/system/index.js";

export { folderWith } from "./folders.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BIN = join(ROOT, "bin/acp-check.js");
export const SAMPLE = [process.execPath, join(ROOT, "dist/sample-agent.js")];
export const faulty = (name) => [process.execPath, join(ROOT, "dist/faulty-agent.js"), name];
export const odd = (name, ...args) => [process.execPath, join(ROOT, "test/agents/odd.js"), name, ...args];

export const quirky = (name, ...args) => [process.execPath, join(ROOT, "test/agents/quirky.js"), name, ...args];
/** Slow enough that its processes are passed on from one scenario to the next. */
export const slowToStart = (command) => ["sh", "-c", 'sleep 1.6; exec "$@"', "sh", ...command];
export const oddV2 = (...habits) => [process.execPath, join(ROOT, "test/agents/odd-v2.js"), ...habits];
export const aiSdk = (...args) => [process.execPath, join(ROOT, "test/agents/ai-sdk.js"), ...args];
export const unfamiliar = (...habits) => [process.execPath, join(ROOT, "test/agents/unfamiliar.js"), ...habits];
export const chatty = (...habits) => [process.execPath, join(ROOT, "test/agents/chatty.js"), ...habits];
export const only = (...ids) => ids.flatMap((id) => ["--only", id]);

export const isAlive = (pid) => SYSTEM.processes().some((entry) => entry.pid === pid);

export function cli(args, options = {}) {
  return execa(process.execPath, [BIN, ...args], { reject: false, cwd: ROOT, ...options });
}

/** Runs the command line and returns its JSON report as well. */
export async function reportFrom(args, options) {
  const { stdout, stderr, exitCode } = await cli(["--json", "-", ...args], options);
  if (!stdout) throw new Error(`No report; exit code ${exitCode}:\n${stderr}`);
  return { report: JSON.parse(stdout), screen: stderr, exitCode };
}

export const rulesOf = ({ findings }) => [...new Set(findings.map(({ rule }) => rule))].sort();
export const outcomeOf = ({ rules }, id) => rules.find((rule) => rule.id === id).outcome;
/** Each error and warning of a report, as "severity rule subject". */
export const faultLines = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, rule, subject }) => `${severity} ${rule} ${subject}`);
