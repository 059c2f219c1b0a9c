import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { aiSdk, cli, faulty, folderWith, SAMPLE } from "../support/cli.js";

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
