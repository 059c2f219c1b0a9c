import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, converse, defineRule } from "../../src/index.js";
import { cli, folderWith, outcomeOf, ROOT } from "../support/cli.js";

const canned = (...updates) => [process.execPath, join(ROOT, "test/agents/canned.js"), JSON.stringify(updates)];
const text = (words) => ({ type: "text", text: words });
const piece = (messageId, words) => ({ sessionUpdate: "agent_message_chunk", messageId, content: text(words) });
const REWRITING = canned(piece("m1", "A"), piece("m2", "B"), {
  sessionUpdate: "agent_message",
  messageId: "m1",
  content: [text("X")],
});

test.concurrent("a message that is rewritten has one text for rules, results, expectations and a replay", async () => {
  const seen = [];
  const rule = defineRule({
    id: "ours/text",
    severity: "note",
    summary: "Reads the text",
    create: () => ({ turn: (turn) => void seen.push(turn.text) }),
  });
  const cwd = folderWith({
    "text.yaml": "id: ours/file\nsummary: Text\nsteps: [{ prompt: Hi, expect: { text: XB } }]",
  });
  const run = async (driver) => void seen.push((await (await driver.open()).prompt("Hi")).text);
  const report = await check({
    command: REWRITING,
    protocol: 2,
    only: ["ours"],
    traceDir: join(cwd, "traces"),
    scenarios: [join(cwd, "text.yaml")],
    extraScenarios: [{ id: "ours/code", summary: "Text", run }],
    extraRules: [rule],
  });
  expect([seen, outcomeOf(report, "expect/met")]).toEqual([["XB", "XB", "XB"], "passed"]);

  const trace = readdirSync(join(cwd, "traces"), { recursive: true }).find((name) => name.includes("ours.file"));
  await cli(["--scripted-model", "--replay", join("traces", trace), "--save-scenarios", "acp", "--", ...REWRITING], {
    cwd,
  });
  const [saved] = readdirSync(join(cwd, "acp"));
  expect(readFileSync(join(cwd, "acp", saved), "utf8")).toMatch(/say: XB$/m);
});

test.concurrent.for([
  [1, { type: "image" }],
  [2, { type: "image", mimeType: "image/png", data: "AAAA" }],
])("in v%d, a prompt that should have been refused still has its answer", async ([protocol, block]) => {
  const { result } = await converse({ command: canned(piece("m1", "Seen")), protocol }, async (driver) =>
    (await driver.open()).prompt([block]),
  );
  expect(result).toMatchObject({ stopReason: "end_turn", text: "Seen" });
});

test.concurrent("commands that come before the reply to session/new are the session's", async () => {
  const { result } = await converse({ command: canned() }, async (driver) => (await driver.open()).commands);
  expect(result).toEqual(["early"]);
});

test.concurrent("an id that cannot be made into text does not stop the client from following a turn", async () => {
  const odd = { sessionUpdate: "terminal_update", terminalId: { toString: 1 }, capabilities: { cancel: {} } };
  const { result } = await converse({ command: canned(odd, piece("m1", "On")), protocol: 2 }, async (driver) =>
    (await driver.open()).prompt("Hi"),
  );
  expect(result).toMatchObject({ stopReason: "end_turn", text: "On" });
});

const call = (sessionUpdate) => ({ sessionUpdate, toolCallId: "t1", title: "Look", status: "completed" });

test.concurrent.for([
  [1, [call("tool_call")], undefined],
  [2, [call("tool_call_update")], undefined],
  [2, [piece("m1", "No.")], "the agent called no tool"],
])(
  "in v%d with no scripted model, tool/allow knows whether a tool was called (%#)",
  async ([protocol, updates, why]) => {
    const { scenarios } = await check({
      command: canned(...updates),
      protocol,
      scriptedModel: false,
      only: ["tool/allow"],
    });
    expect(scenarios.map(({ reason }) => reason)).toEqual([why]);
  },
);
