import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join, resolve } from "node:path";

const COMMANDS = {
  claude: ["claude-agent-acp"],
  codex: ["codex-acp"],
  gemini: ["gemini", "--acp"],
  opencode: ["opencode", "acp"],
};

export const AGENTS = Object.keys(COMMANDS);
export const BIN = resolve(import.meta.dirname, "../../bin/acp-check.js");
export const FOLDER = resolve(import.meta.dirname, "../../fixtures/real-agents");

export const commandOf = (name) => COMMANDS[name].with(0, join(FOLDER, "node_modules/.bin", COMMANDS[name][0]));
export const configOf = (name, folder = FOLDER) =>
  join(folder, name in MORE_AGENTS ? "more" : "", `${name}.config.json`);

/** Those that are too large for every CI run, with their packages. Each is installed in a folder of its own. */
export const MORE_AGENTS = {
  grok: ["@xai-official/grok@1.0.41"],
  pi: ["pi-acp@0.0.34", "@earendil-works/pi-coding-agent@1.10.0"],
  cline: ["cline@3.0.76"],
  nanocoder: ["@nanocollective/nanocoder@1.30.0"],
  mastra: ["mastracode@0.32.1"],
};
export const installFolderOf = (name) => resolve(import.meta.dirname, "../../.cache/agents", name);

/** These are other people's programs, so they get no network to call home on. */
export function whyNoRealAgents() {
  if (!existsSync(join(FOLDER, "node_modules"))) return "Run `npm run agents:install` first.";
  const isOnline = Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal);
  return isOnline ? "Run them with loopback as the only network; docs/real-agents.md says how." : undefined;
}

export function insistOnIsolation() {
  const obstacle = whyNoRealAgents();
  if (obstacle) throw new Error(obstacle);
}

export function checkRealAgent(name, words, bin = BIN) {
  insistOnIsolation();
  const PATH = [join(installFolderOf(name), "node_modules/.bin"), process.env.PATH].join(delimiter);
  const startedAt = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, [bin, "--json", "-", ...words], {
    encoding: "utf8",
    env: { ...process.env, PATH },
  });
  if (!stdout) throw new Error(`No report for ${name}:\n${stderr}`);
  return { report: JSON.parse(stdout), screen: stderr, seconds: (performance.now() - startedAt) / 1000 };
}
