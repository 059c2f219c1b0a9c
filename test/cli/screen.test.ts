import { expect, test } from "vitest";
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { RULES } from "../../src/rules/index.js";
import { requireOwn } from "../../src/support/package.js";
import { cli, faulty, folderWith, only, SAMPLE } from "../support/cli.js";

test("a log shows each cause once, in a line, while later scenarios still run", async () => {
  const scenarios = only("stop/max-tokens", "turn/text", "tool/allow", "tool/reject");
  const agent = [...faulty("token-limit-as-end-turn"), "--model"];
  const run = cli(["--verbose", "--jobs", "1", ...scenarios, "--", ...agent]);
  const lines = (await run).stdout.split("\n");
  const found = lines.filter((line) => line.startsWith("found"));
  expect(found).toEqual([expect.stringMatching(/^found warning +turn\/max-tokens +in stop\/max-tokens: The user/)]);
  expect(lines.indexOf(found[0])).toBeLessThan(lines.findIndex((line) => line.startsWith("  tool/reject")));
});

test("a green run has tables only for scenarios that were chosen, and no word of the other version", async () => {
  const cwd = folderWith({});
  const chosen = only("turn/text", "stop/refusal", "cancel/mid-stream");
  const run = await cli([...chosen, "--trace-dir", "traces", "--", ...SAMPLE, "--model"], { cwd });
  expect(run.stdout).toMatch(/^Stop reasons\n.*^Cancel latency/ms);

  const { stdout } = await cli(["lint", "traces", "--json", "a.json"], { cwd });
  expect(stdout.split("\n").length).toBeLessThanOrEqual(10);
  expect(stdout).toMatch(/^Stop reasons +3 right, 0 wrong\nCancels +3 of 3/m);
  const counts = /Rules: (.*?)\./.exec(stdout)[1].match(/\d+/g);
  const ofV1 = RULES.filter(({ protocolVersion }) => protocolVersion !== 2);
  const ofDesktop = ofV1.filter(({ isFor, concerns }) => (isFor ?? concerns)?.(DESKTOP) ?? true);
  expect(counts.reduce((sum, count) => sum + Number(count), 0)).toBe(ofDesktop.length);
});

test("explain shows a wrong and a right message", async () => {
  const { stdout } = await cli(["explain", "turn/max-tokens"]);
  expect(stdout).toMatch(/^Wrong .*← \{.*"error":\{"code":-32603.*^Right .*← \{.*"stopReason":"max_tokens"/ms);
});

test("every rule has a wrong and a right example, and they differ", () => {
  const examples = requireOwn("#dist/examples.json");
  const lacking = RULES.filter(({ id }) => {
    const { wrong = [], right = [] } = examples[id] ?? {};
    return wrong.length < 2 || right.length === 0 || String(wrong.slice(0, -1)) === String(right);
  });
  expect(lacking.map(({ id }) => id)).toEqual([]);
});
