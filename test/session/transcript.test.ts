import { expect, test } from "vitest";
import { Fold } from "../../src/session/fold.js";
import { TEXT_KEPT } from "../../src/session/transcript.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";

function folded(trace) {
  const fold = new Fold(undefined);
  for (const event of t.ndjson(trace).split("\n").filter(Boolean).map(JSON.parse))
    if (event.t !== undefined) fold.push(event, event);
  return fold.state.conversation;
}

const lines = ({ items }) => items.map(({ type, text, status }) => [type, status, text].filter(Boolean).join(" "));
const text = (words) => ({ type: "text", text: words });
const piece = (messageId, words, kind = "agent_message_chunk") => t.update(kind, { messageId, content: text(words) });
const whole = (messageId, content) => t.update("agent_message", { messageId, content });
const output = (words) => ({ type: "content", content: text(words) });
const asking = (words) => t.request("session/prompt", { ...t.S, prompt: [text(words)] });
const plan = (...names) => ({ entries: names.map((content) => ({ content, priority: "low", status: "pending" })) });

test("in v1, chunks go on until something else is shown or the id changes, and other items change in place", () => {
  const { turns } = folded([
    t.OPEN,
    asking("Go"),
    piece(undefined, "Hm", "agent_thought_chunk"),
    t.update("plan", plan("One")),
    [t.chunk("I w"), t.chunk("ill")],
    t.toolCall({ content: [output("old")] }),
    t.toolUpdate({ toolCallId: "never-announced", status: "failed" }),
    t.chunk("Done"),
    t.toolUpdate({ status: "completed", title: null, content: [output("new"), { type: "diff" }] }),
    t.update("plan", plan("One", "Two")),
    [piece("a", "A"), piece("b", "B"), piece("a", "C")],
    t.stop(),
  ]);
  expect(lines(turns[0].transcript)).toEqual([
    ...["user Go", "thought Hm", "plan One\nTwo", "agent I will", "tool_call completed new"],
    ...["agent Done", "agent A", "agent B", "agent C"],
  ]);
  expect(turns[0].transcript.items[4]).toMatchObject({ title: "Run", attachments: ["diff"] });
  expect([turns[0].text, turns[0].thoughts]).toEqual(["I willDoneABC", "Hm"]);
});

test.each([
  ["a whole message takes the place of its chunks", [whole("m1", [text("X")])], "XB"],
  ["a chunk adds to the message of its id", [piece("m1", "C")], "ACB"],
  ["null clears", [whole("m1", null)], "B"],
  ["an absent content keeps", [whole("m1", undefined)], "AB"],
  ["a thought has ids of its own", [piece("m1", "C", "agent_thought_chunk")], "AB"],
])("in v2, %s", (_, updates, due) =>
  expect(folded([v2.OPEN, asking("Go"), piece("m1", "A"), piece("m2", "B"), updates]).turns[0].text).toBe(due),
);

test("in v2, tool calls, terminals and plans are upserts", () => {
  const data = (...bytes) => ({ terminalId: "x", data: Buffer.from(bytes).toString("base64") });
  const { transcript } = folded([
    v2.OPEN,
    asking("Go"),
    t.toolUpdate({ title: "Run", content: [output("a")] }),
    t.update("tool_call_content_chunk", { toolCallId: "t1", content: output("b") }),
    t.toolUpdate({ title: null }),
    [t.update("terminal_output_chunk", data(0xc3)), t.update("terminal_output_chunk", data(0xa9))],
    t.update("plan_update", { plan: { type: "items", planId: "p", ...plan("One") } }),
    ["p", "unknown"].map((planId) => t.update("plan_removed", { planId })),
  ]).turns[0];
  expect(lines(transcript)).toEqual(["tool_call pending ab", "terminal é", "plan removed"]);
  expect(transcript.items[0].title).toBeUndefined();
});

test("a turn stays as it ended, its session goes on, and a replay has a list of its own", () => {
  const { turns, restores } = folded([
    t.OPEN,
    [asking("Go"), t.toolCall({ status: "completed" }), t.chunk("A"), t.stop(), t.chunk("B")],
    t.request("session/load", { ...t.S, ...t.NEW }),
    [piece(undefined, "Go", "user_message_chunk"), t.toolCall({ status: "failed" }), t.ok(), t.chunk("Late")],
  ]);
  expect(
    [turns[0].transcript, turns[0].session.transcript, restores[0].replay, restores[0].lateReplay].map(lines),
  ).toEqual([
    ["user Go", "tool_call completed", "agent A"],
    ["user Go", "tool_call completed", "agent AB"],
    ["user Go", "tool_call failed"],
    ["agent Late"],
  ]);
});

test("each type of item is cut by itself, and a long trace keeps the start of each turn", () => {
  const flood = "x".repeat(TEXT_KEPT + 1);
  const turn = [asking("Go"), piece(undefined, flood, "agent_thought_chunk"), t.chunk("Hello"), t.stop()];
  const { turns } = folded([t.OPEN, Array(70).fill(turn)]);
  expect(turns.map(({ text, textCut }) => [text, textCut])).toEqual(Array(70).fill(["Hello", false]));
  expect([turns[0].transcript.isCut("thought"), turns[0].thoughts.length]).toEqual([true, TEXT_KEPT + 1]);
  expect(turns.at(-1).thoughts).toMatch(/^x{4096}…$/);
});
