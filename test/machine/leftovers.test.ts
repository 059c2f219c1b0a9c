import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { SYSTEM } from "../../src/machine/system/index.js";
import { BIN, faultLines, folderWith, isAlive, odd, ROOT, reportFrom, SAMPLE } from "../support/cli.js";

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

/** Before the agent starts, a process leaves its session, its parent, its environment and its descriptors. */
function withDaemon(command) {
  const file = join(folderWith(), "pid");
  const script = `env -i setsid /bin/sh -c '/bin/sleep 60 & echo $! > "$0"' "$0" <&- >&- 2>&-; exec "$@"`;
  return { command: ["sh", "-c", script, file, ...command], pid: () => Number(readFileSync(file, "utf8")) };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("a daemon is reported and ended, and a stranger that looks the same is spared", async () => {
  const { command, pid } = withDaemon(SAMPLE);
  const run = reportFrom(["--only", "session/new", "--", ...command]);
  await vi.waitFor(() => expect(isAlive(pid())).toBe(true), 30_000);
  const stranger = execa("/bin/sleep", ["60"], { extendEnv: false, detached: true, reject: false });
  onTestFinished(() => stranger.kill());
  const { report } = await run;
  expect(faultLines(report)).toEqual(["warning process/no-orphans children"]);
  expect(report.findings[0].message).toBe('The agent exited and left running: "/bin/sleep 60".');
  await vi.waitFor(() => expect([isAlive(pid()), isAlive(stranger.pid)]).toEqual([false, true]), 30_000);
});

onLinux("a killed run's daemon is ended, and that of the run beside it is spared", async () => {
  const [killed, other] = [withDaemon(odd("never-reads")), withDaemon(odd("never-reads"))];
  const runs = [killed, other].map(({ command }) =>
    execa(process.execPath, viaCommandLine(command), { reject: false, stdio: "ignore" }),
  );
  const alive = () => [killed, other].map(({ pid }) => isAlive(pid()));
  await vi.waitFor(() => expect(alive()).toEqual([true, true]), 30_000);
  runs[0].kill("SIGKILL");
  await vi.waitFor(() => expect(alive()).toEqual([false, true]), 20_000);
  runs[1].kill("SIGKILL");
  await vi.waitFor(() => expect(alive()).toEqual([false, false]), 20_000);
});
