import { readdirSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { aiSdk, cli, faulty, folderWith, isAlive, SAMPLE } from "../support/cli.js";

const MODELLED = [...SAMPLE, "--model"];

test.concurrent.for([
  [
    [],
    SAMPLE,
    0,
    /→ session\/prompt {2}"Hello[\s\S]*agent_message_chunk ×2 "You said[\s\S]*Stop reason: end_turn\n {2}Valid/,
  ],
  [["--model-ends", "max-tokens"], MODELLED, 0, /Right: the model hit the token limit/],
  [
    ["--model-ends", "max-tokens"],
    [...faulty("token-limit-as-end-turn"), "--model"],
    0,
    /Stop reason: end_turn\n {2}Wrong: the model hit the token limit, which calls for max_tokens[\s\S]*turn\/max-tokens/,
  ],
  [["--model-ends", "max-tokens"], SAMPLE, 3, /end_turn\n {2}Not judged: [\s\S]*never asked the scripted model/],
  [["--model-ends", "http-400"], MODELLED, 0, /error -32603\n {2}Right/],
  [
    ["--scripted-model", "--cancel-at", "chunk"],
    [...faulty("cancel-as-end-turn"), "--model"],
    1,
    /Wrong: a cancelled turn/,
  ],
  [
    ["--scripted-model", "--cancel-at", "permission"],
    MODELLED,
    0,
    /request_permission[\s\S]*Right: the turn was cancelled/,
  ],
  [
    ["--scripted-model", "--cancel-at", "tool", "--cancel-after", "4s", "--permissions", "allow"],
    MODELLED,
    0,
    /has stopped[\s\S]*Right/,
  ],
  [
    ["--cancel-at", "model-request:2", "--permissions", "allow"],
    aiSdk("catches"),
    1,
    /right after the moment "model-request:2"[\s\S]*Wrong/,
  ],
  [["--scripted-model", "--cancel-at", "permission:2"], MODELLED, 0, /(request_permission {2}{"sess[\s\S]*){2}Right/],
  [["--scripted-model", "--cancel-at", "command-end", "--permissions", "allow"], MODELLED, 0, /Right/],
  [["--cancel-after", "0"], SAMPLE, 0, /Stop reason: cancelled/],
  [["--cancel-after", "20s"], SAMPLE, 3, /not running when its cancel was due/],
  [[], faulty("crash"), 1, /stderr TypeError[\s\S]*Stop reason: none/],
])("prompt %j (%#)", async ([flags, command, exitCode, text]) => {
  const result = await cli(["prompt", "Hello, how are you on this fine day?", ...flags, "--", ...command]);
  expect(result.stdout).toMatch(text);
  expect(result.exitCode).toBe(exitCode);
});

test.each([
  [[], false],
  [["--permissions", "allow"], true],
])("in the user's folder, %j lets a tool run: %s", async (flags, ran) => {
  const folder = folderWith({ "kept.txt": "" });
  await cli(["prompt", "Run `echo hi > made.txt`", "--cwd", folder, ...flags, "--", ...SAMPLE]);
  expect(readdirSync(folder)).toContain("kept.txt");
  expect(readdirSync(folder).includes("made.txt")).toBe(ran);
});

const running = (command) => ["prompt", "Go", "--model-runs", command, "--permissions", "allow"];

/** Presses Ctrl-C once the screen shows each of these, and twice each time, as npx makes it arrive. */
async function interrupted(words, ...signs) {
  const child = cli(words);
  let screen = "";
  child.stdout.on("data", (bytes) => (screen += bytes));
  for (const [index, sign] of signs.entries()) {
    await expect.poll(() => screen, { timeout: 30_000 }).toContain(sign);
    if (index > 0) await pause(1000);
    for (const _ of [1, 2]) child.kill("SIGINT");
  }
  return child;
}

test.concurrent.for([
  [MODELLED, 0, /session\/cancel[\s\S]*Stop reason: cancelled\n {2}Right: .* [\d.]+ m?s after the cancel/],
  [[...faulty("cancel-as-end-turn"), "--model"], 1, /Stop reason: end_turn\n {2}Wrong: .* [\d.]+ m?s after the cancel/],
])("the first Ctrl-C is Stop, and is judged (%#)", async ([command, exitCode, text]) => {
  const result = await interrupted([...running("sleep 600"), "--", ...command], "in_progress");
  expect([result.stdout, result.exitCode]).toEqual([expect.stringMatching(text), exitCode]);
});

test.concurrent("the second Ctrl-C ends an agent that never answers", async () => {
  const agent = ["sh", "-c", 'echo "pid $$" >&2; exec "$@"', "sh", ...faulty("cancel-never-answered"), "--model"];
  const { stdout, exitCode } = await interrupted([...running("sleep 600"), "--", ...agent], "in_progress", "Stop.");
  expect([exitCode, stdout.includes("Stop reason")]).toEqual([130, false]);
  await expect.poll(() => isAlive(Number(/pid (\d+)/.exec(stdout)[1]))).toBe(false);
});

test.concurrent("Ctrl-C before there is a turn ends the run", async () => {
  const { exitCode } = await interrupted(["prompt", "Go", "--", "sleep", "600"], "initialize");
  expect(exitCode).toBe(130);
});

test.concurrent.for(["1", "2"])(
  "a permission request and a tool's output are shown as text, in v%s",
  async (version) => {
    const secret = "c2VjcmV0LW9mLXRoZS10b29s";
    const command = `printf '::error::x\\n\\033[31mred\\007\\n'; echo "$MY_TOKEN" | sed 's/LW9m/\\x1b[1m&/' # ${"long ".repeat(60)}end`;
    const flags = ["--protocol", version, "--env", `MY_TOKEN=${secret}`];
    const { stdout } = await cli([...running(command), ...flags, "--", ...MODELLED]);
    expect(stdout).toMatch(
      /│ kind +execute\n.*│ input +{\n.*"command": "printf.* end"\n.*}\n.*│ option +"Allow" \(allow_once/,
    );
    expect(stdout).toMatch(/│ \\u003a:error::x\n +│ red\\u0007\n/);
    expect(stdout).not.toContain(secret);
  },
);
