import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { prepareLaunch } from "../../src/machine/agent/launch.js";
import { SpawnedAgent } from "../../src/machine/agent/process.js";
import { folderWith, isAlive } from "../support/cli.js";

async function started(source) {
  const events = [];
  const launch = { command: [process.execPath, "-e", source], folder: ".", env: {} };
  const agent = await SpawnedAgent.start(
    launch,
    (event) => events.push(event),
    () => {},
  );
  onTestFinished(() => agent.destroy());
  return { agent, events };
}

test("output, a last line with no newline, stderr and the exit become events, with the exit last", async () => {
  const { agent, events } = await started(
    'process.stdout.write("one\\ntwo"); console.error("log"); process.exitCode = 3',
  );
  await agent.gone.opened;
  expect(events.filter(({ from }) => from)).toEqual([
    { from: "agent", line: "one" },
    { from: "agent", line: "two", unterminated: true },
  ]);
  expect(events).toContainEqual({ event: "stderr", text: "log" });
  expect(events.at(-1)).toMatchObject({ event: "exit", code: 3, stderrBytes: 4 });
});

test("a line sent in several writes arrives whole, and is marked", async () => {
  const { agent, events } = await started("process.stdin.pipe(process.stdout)");
  await agent.sendSplit({ line: "Grüße" });
  await vi.waitFor(
    () =>
      expect(events).toEqual([
        { from: "client", line: "Grüße", split: true },
        { from: "agent", line: "Grüße" },
      ]),
    20_000,
  );
});

test("an agent that ignores SIGTERM is killed, with a child that left its group", async () => {
  const { agent, events } = await started(`
    process.on("SIGTERM", () => {});
    console.log(require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { detached: true }).pid);
    setTimeout(() => {}, 60000);`);
  await vi.waitFor(() => expect(events).not.toEqual([]), 20_000);
  await agent.destroy();
  expect(events.slice(1)).toMatchObject([
    { signal: "SIGTERM" },
    { signal: "SIGKILL" },
    { event: "exit", signal: "SIGKILL" },
  ]);
  await vi.waitFor(() => expect(isAlive(Number(events[0].line))).toBe(false), 20_000);
});

test("a launch gets its own HOME, the model's address, and no way back to the user's settings", () => {
  const home = folderWith();
  const recipe = {
    command: ["agent", "{modelUrl}"],
    folder: ".",
    env: { URL: "{modelUrl}/v1" },
    home: { ".rc/x": "{modelUrl}" },
  };
  const settings = ["XDG_CONFIG_HOME", "SOME_AGENT_HOME", "OTHER_CONFIG_DIR", "APPDATA"].map((name) => [name, "/mine"]);
  const launch = prepareLaunch(
    recipe,
    { ...Object.fromEntries(settings), KEPT: "1", JAVA_HOME: "/jdk" },
    { folder: home },
    "http://m",
  );
  expect(launch).toEqual({
    command: ["agent", "http://m"],
    folder: ".",
    env: {
      KEPT: "1",
      JAVA_HOME: "/jdk",
      APPDATA: join(home, "AppData/Roaming"),
      npm_config_logs_dir: join(home, ".npm-logs"),
      HOME: home,
      USERPROFILE: home,
      URL: "http://m/v1",
    },
  });
  expect(readFileSync(join(home, ".rc/x"), "utf8")).toBe("http://m");
});
