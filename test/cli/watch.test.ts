import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { shellLine } from "../../src/support/text.js";
import { cli, faulty, folderWith, quirky } from "../support/cli.js";

const program = (fault) => `#!/bin/sh\nexec ${shellLine(faulty(fault))}\n`;

/** What it prints, until the test ends it. */
function screenOf(child) {
  onTestFinished(() => child.kill());
  const screen = { text: "" };
  child.stdout.on("data", (text) => {
    screen.text += text;
  });
  return screen;
}

test("a clean rebuild runs the failed scenario first, and says what was fixed and what is new", async () => {
  const cwd = folderWith({ "dist/agent.sh": program("fixed-session-id") });
  const child = cli(["--watch", "--verbose", "--only", "turn/text", "--only", "session/new", "dist/agent.sh"], { cwd });
  const screen = screenOf(child);
  await vi.waitFor(() => expect(screen.text).toContain("Watching"), 60_000);
  screen.text = "";
  rmSync(join(cwd, "dist"), { recursive: true });
  await vi.waitFor(() => expect(screen.text).toContain("Cannot start"), 60_000);
  mkdirSync(join(cwd, "dist"));
  writeFileSync(join(cwd, "dist/agent.sh"), program("anonymous"), { mode: 0o755 });
  await vi.waitFor(
    () => expect(screen.text).toMatch(/fixed {2}session\/unique-id.*\nnew +handshake\/agent-info/),
    30_000,
  );
  expect(screen.text.indexOf("session/new")).toBeLessThan(screen.text.indexOf("turn/text"));
  process.kill(child.pid, "SIGINT");
  expect((await child).exitCode).toBe(130);
});

test("an agent that writes a log into a watched folder is not run again for ever, and an edit there still counts", async () => {
  const cwd = folderWith();
  const child = cli(["--watch", "--watch-path", ".", "--only", "turn/text", ...quirky("logs-to-file", "agent.log")], {
    cwd,
  });
  const screen = screenOf(child);
  const outline = () => screen.text.match(/^(PASS|Not run again|Watching)/gm);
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
  const screen = screenOf(child);
  await vi.waitFor(() => expect(screen.text).toContain("Watching"), 60_000);
  screen.text = "";
  // The second step comes once the first has begun a run, whose agent never answers.
  const step = `${shellLine([process.execPath, "-e", "setInterval(() => {}, 1000)"])}\n`;
  child.stdout.once("data", () => writeFileSync(join(cwd, "src/main.sh"), program("anonymous")));
  writeFileSync(join(cwd, "src/main.sh"), step);
  await vi.waitFor(() => expect(screen.text).toContain("Watching"), 60_000);
  expect(screen.text.match(/^(gone.*|PASS|FAIL|INTERRUPTED|INCONCLUSIVE)/gm)).toEqual([
    expect.stringMatching(/^gone +session\/unique-id.* from session\/new$/),
    "PASS",
  ]);
});
