import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { SYSTEM } from "../../src/system/index.js";
import { BIN, folderWith, odd, ROOT } from "../support/cli.js";

const agentsWith = (token) =>
  SYSTEM.processes().filter(
    (entry) => entry.command().includes(`never-reads ${token}`) && !/acp-check\.js|run\.mjs/.test(entry.command()),
  );

const viaApi = (command) => [
  join(
    folderWith({
      "run.mjs": `import { check } from "${pathToFileURL(join(ROOT, "dist/index.js"))}"; await check({ command: process.argv.slice(2) });`,
    }),
    "run.mjs",
  ),
  ...command,
];
const viaCommandLine = (command) => [BIN, "--", ...command];

test.concurrent.for([
  ["SIGINT", "the API", viaApi],
  ["SIGTERM", "the API", viaApi],
  ["SIGKILL", "the API", viaApi],
  ["SIGQUIT", "the command line", viaCommandLine],
  ["SIGKILL", "the command line", viaCommandLine],
])("%s to a run through %s leaves no agent and no folder", async ([signal, , argsFor]) => {
  const [TMPDIR, token] = [folderWith(), randomUUID()];
  const run = execa(process.execPath, argsFor(odd("never-reads", token)), {
    env: { TMPDIR },
    reject: false,
    stdio: "ignore",
  });
  await vi.waitFor(() => expect(agentsWith(token)).toHaveLength(1), 30_000);
  process.kill(run.pid, signal);
  await run;
  await vi.waitFor(() => expect([agentsWith(token), readdirSync(TMPDIR)]).toEqual([[], []]), 30_000);
});
