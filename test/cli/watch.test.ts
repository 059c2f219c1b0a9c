import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { shellLine } from "../../src/support/text.js";
import { cli, faulty, folderWith, quirky } from "../support/cli.js";

const program = (fault) => `#!/bin/sh\nexec ${shellLine(faulty(fault))}\n`;

test("a clean rebuild runs the failed scenario first, and says what was fixed and what is new", async () => {
  const cwd = folderWith({ "dist/agent.sh": program("fixed-session-id") });
  const child = cli(["--watch", "--verbose", "--only", "turn/text", "--only", "session/new", "dist/agent.sh"], { cwd });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
  });
  await vi.waitFor(() => expect(screen).toContain("Watching"), 60_000);
  screen = "";
  rmSync(join(cwd, "dist"), { recursive: true });
  await vi.waitFor(() => expect(screen).toContain("Cannot start"), 60_000);
  mkdirSync(join(cwd, "dist"));
  writeFileSync(join(cwd, "dist/agent.sh"), program("anonymous"), { mode: 0o755 });
  await vi.waitFor(() => expect(screen).toMatch(/fixed {2}session\/unique-id.*\nnew +handshake\/agent-info/), 30_000);
  expect(screen.indexOf("session/new")).toBeLessThan(screen.indexOf("turn/text"));
  process.kill(child.pid, "SIGINT");
  expect((await child).exitCode).toBe(130);
});

test("an agent that writes a log into a watched folder is not run again for ever, and an edit there still counts", async () => {
  const cwd = folderWith();
  const child = cli(["--watch", "--watch-path", ".", "--only", "turn/text", ...quirky("logs-to-file", "agent.log")], {
    cwd,
  });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
  });
  const outline = () => screen.match(/^(PASS|Not run again|Watching)/gm);
  await vi.waitFor(() => expect(outline()).toEqual(["PASS", "PASS", "Not run again", "Watching"]), 60_000);
  writeFileSync(join(cwd, "source.js"), "");
  await vi.waitFor(() => expect(outline().slice(4)).toEqual(["PASS", "Watching"]), 60_000);
});

test("the scenario that failed last tells of a mended fault at once, and a build in two steps gets one report", async () => {
  const cwd = folderWith({
    "agent.sh": '#!/bin/sh\nexec sh "$(dirname "$0")/src/main.sh"\n',
    "src/main.sh": program("fixed-session-id"),
  });
  const flags = ["--watch", "--watch-path", "src", "--only", "turn/text", "--only", "session/new"];
  const child = cli([...flags, "./agent.sh"], { cwd });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
  });
  await vi.waitFor(() => expect(screen).toContain("Watching"), 60_000);
  screen = "";
  // The second step comes once the first has begun a run, whose agent never answers.
  const step = `${shellLine([process.execPath, "-e", "setInterval(() => {}, 1000)"])}\n`;
  child.stdout.once("data", () => writeFileSync(join(cwd, "src/main.sh"), program("anonymous")));
  writeFileSync(join(cwd, "src/main.sh"), step);
  await vi.waitFor(() => expect(screen).toContain("Watching"), 60_000);
  expect(screen.match(/^(gone.*|PASS|FAIL|INTERRUPTED|INCONCLUSIVE)/gm)).toEqual([
    expect.stringMatching(/^gone +session\/unique-id.* from session\/new$/),
    "PASS",
  ]);
});
