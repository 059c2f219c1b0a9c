import { expect, test } from "vitest";
import { ChatFold } from "../../src/report/html/chat.js";
import { savedChats } from "../../src/report/html/saved-chats.js";
import { Cutter } from "../../src/report/html/viewer/chat/pieces.js";
import { Fold } from "../../src/session/fold.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";

function folded(steps, header = undefined, after = (_chat) => {}, isCited = undefined) {
  const fold = new Fold(header);
  const chat = new ChatFold(fold.state, isCited);
  for (const event of t.eventsOf(steps)) {
    fold.push(event, event);
    after(chat);
  }
  return chat;
}
const itemsOf = (steps, header = undefined) => folded(steps, header).chats.flatMap(({ items }) => items);
const lineOf = ({ type, title, text, status, answer, by, isReplay }) =>
  [isReplay && "history", by, type, title, text, status, answer].filter(Boolean).join(" | ");
const linesOf = (steps, header = undefined) => itemsOf(steps, header).map(lineOf);
const TERMINAL = [{ type: "terminal", terminalId: "x1" }];
const base64 = (text) => Buffer.from(text).toString("base64");
const LOAD = t.request("session/load", { ...t.S, ...t.NEW });

test("an event replaces only the items that it touches, and changes none in place", () => {
  const steps = [
    [t.greeted(), t.request("session/new", t.NEW), t.chunk("Early"), t.ok(t.S), t.prompt()],
    [t.chunk("a"), t.chunk("b"), t.toolCall(), t.permission(), t.choose("yes"), t.stop()],
  ];
  const seen = new Map();
  const { chats } = folded(steps, undefined, ({ chats: [chat] }) => {
    const fresh = chat?.items.filter((item) => !seen.has(item)) ?? [];
    expect(fresh.length).toBeLessThanOrEqual(2);
    for (const item of fresh) seen.set(item, structuredClone(item));
  });
  expect([...seen.keys()]).toEqual([...seen.values()]);
  expect(chats[0].items.map(lineOf)).toEqual([
    "agent | Early",
    "user | Hi",
    "agent | ab",
    "tool_call | Run | pending",
    "permission | Run | allowed",
    "end | Done | end_turn",
  ]);
});

test.for([
  ["a Stop", [t.cancel(), t.stop("cancelled")], "end | Stopped | cancelled"],
  ["an error", t.error(-32603, "Overloaded", "Try later"), "end | Overloaded | Try later | error -32603"],
  ["a crash", { event: "exit", code: 3 }, "end | The agent exited with code 3"],
  ["a deadline", t.timeout(), "end | No answer in 1 s"],
  ["nothing", [], "end | The trace ends before the turn does"],
])("a turn that ends with %s says so", ([, ending, line]) => {
  const fold = folded([t.OPEN, t.prompt(), ending]);
  fold.finish();
  expect(lineOf(fold.chats[0].items.at(-1))).toBe(line);
});

test.for([
  ["nothing has come", [], undefined],
  ["it is cancelled", t.told({ result: { outcome: { outcome: "cancelled" } } }), "cancelled"],
  [
    "the agent takes it back",
    t.says({ method: "$/cancel_request", params: { requestId: "a1" } }),
    "taken back by the agent",
  ],
  ["the agent exits", { event: "exit", code: 1 }, "the agent exited"],
])("a permission request is open only until it has an end: %s", ([, ending, answer]) => {
  const asked = itemsOf([t.OPEN, t.prompt(), t.permission(), ending]).find(({ type }) => type === "permission");
  expect([asked.event, asked.isOpen, asked.answer]).toEqual([6, answer ? undefined : true, answer]);
});

test("a later turn's plan, and its call with an old id, leave the earlier turn's as they were", () => {
  const turn = (name) => [
    [t.prompt(), t.update("plan", { entries: [{ content: name, priority: "low", status: "pending" }] })],
    [t.toolCall({ title: name }), t.toolUpdate({ status: "completed" }), t.stop()],
  ];
  expect(linesOf([t.OPEN, turn("one"), turn("two")]).filter((line) => /^(plan|tool)/.test(line))).toEqual(
    ["one", "two"].flatMap((name) => [`plan | ${name}`, `tool_call | ${name} | completed`]),
  );
});

test("a client's terminal is in the call that holds it, and unseen until then", () => {
  const created = [t.openedBy("zed"), t.prompt(), t.asks("terminal/create", { command: "ls", args: ["-a"] })];
  const ran = [
    [created, t.told({ result: { terminalId: "x1" } }), t.asks("terminal/output", { terminalId: "x1" })],
    t.told({ result: { output: "a.txt", truncated: false, exitStatus: { exitCode: 2 } } }),
  ];
  expect(itemsOf(ran)[1].unseen).toContain("the user does not see it");
  const [, terminal, call] = itemsOf([ran, t.toolCall({ content: TERMINAL })]);
  expect(lineOf(terminal)).toBe("terminal | ls -a | a.txt | exit code 2");
  expect([terminal.unseen, terminal.shownIn, call.terminals]).toEqual([undefined, 2, [1]]);
});

test.for([
  ["desktop", [2]],
  ["zed", [2]],
  ["codecompanion", [null]],
])("a terminal that _meta feeds is shown only by a client that reads it: %s", ([client, terminals]) => {
  const fed = t.toolUpdate({ _meta: { terminal_output: { terminal_id: "x1", data: "hi" } } });
  const opened = t.toolCall({ content: TERMINAL, _meta: { terminal_info: { terminal_id: "x1" } } });
  const [, call, terminal] = itemsOf([t.openedBy(client), t.prompt(), opened, fed], t.headerOf(client));
  expect([call.terminals, terminal?.text]).toEqual([terminals, terminals[0] ? "hi" : undefined]);
});

test("a terminal that the client lacked is still known when the call has other content", () => {
  const steps = [t.OPEN, t.prompt(), t.toolCall({ content: TERMINAL }), t.toolUpdate({ content: f.content("Done") })];
  expect(itemsOf(steps)[1]).toMatchObject({ text: "Done", terminals: [null] });
});

test("in v2 a message can be replaced, and a terminal may come after the call that holds it", () => {
  const diff = { type: "diff", changes: [{ operation: "modify", path: "/a" }], patch: { text: "-a\n+b\n" } };
  const items = itemsOf([
    [v2.BEGUN, v2.chunk("Draft"), v2.message("Final"), v2.call({ title: "Run", content: [...TERMINAL, diff] })],
    [v2.terminal({ command: "ls" }), v2.output(base64("a")), v2.output(base64("b"))],
    [v2.terminal({ exitStatus: { exitCode: 0 } }), v2.IDLE],
  ]);
  expect(items.map(lineOf)).toEqual([
    "user | Hi",
    "agent | Final",
    "tool_call | Run | pending",
    "terminal | ls | ab | exit code 0",
    "end | Done | end_turn",
  ]);
  expect(items[2]).toMatchObject({ terminals: [3], diffs: [{ path: "/a", operation: "modify", patch: "-a\n+b\n" }] });
});

test("a subagent's work goes into its root's chat, live and as history", () => {
  const child = { sessionId: "child" };
  const work = [t.update("subagent_update", { ...child, title: "Scout" }), v2.message("Found", child)];
  const live = [v2.BEGUN, work, v2.idle("end_turn", {}, child), v2.IDLE];
  expect(linesOf([live, v2.REPLAY, work, v2.marker(), t.ok()]).filter((line) => line.includes("Scout"))).toEqual([
    "subagent | Scout | end_turn",
    "Scout | agent | Found",
    "history | subagent | Scout | end_turn",
    "history | Scout | agent | Found",
  ]);
});

test("a session that is loaded in a new process has a new chat, whose history can still be updated", () => {
  const replay = [t.greeted(), LOAD, t.userChunk("Hi"), t.toolCall(), t.ok()];
  const again = f.inSecondProcess(replay, t.prompt(), t.toolUpdate({ status: "failed" }));
  const { chats } = folded([t.PLAIN, again]);
  expect(chats.map(({ session, process }) => `${session} ${process}`)).toEqual(["s1 1", "s1 2"]);
  expect(chats[1].items.map(lineOf)).toEqual([
    "notice | The client opens the session again",
    "history | user | Hi",
    "history | tool_call | Run | failed",
    "user | Hi",
  ]);
});

test("a flood cuts its own message, and not the next", () => {
  const flood = Array.from({ length: 5 }, () => t.chunk("x".repeat(500_000)));
  const [first, second] = itemsOf([t.OPEN, t.prompt(), flood, t.stop(), t.TURN]).filter(({ type }) => type === "agent");
  expect([first.isCut, first.text.length, second.isCut, second.text]).toEqual([true, 2_000_001, undefined, "Hello"]);
});

test("a message that takes turns with other events stays small, and keeps the events that are cited", () => {
  const stream = Array.from({ length: 500 }, () => [t.chunk("a"), { event: "stderr", text: "b" }]);
  const { chats } = folded([t.OPEN, t.prompt(), stream], undefined, undefined, (event) => event === 806);
  const { events } = chats[0].items[1];
  expect(events.length).toBeLessThan(110);
  expect(events.slice(-2).flat()).toEqual([806, 806, 1004, 1004]);
});

test("a saved chat keeps to its allowance but for what is cited, and says where items are left out", () => {
  const calls = Array.from({ length: 9 }, (_, id) =>
    t.toolCall({ toolCallId: `${id}`, content: f.content("x".repeat(9000)) }),
  );
  const rows = [5, 6, 7, 8, 13, 14].map((event) => ({ events: [{ event }] }));
  const saving = { rows, redact: (text) => text, isCited: (event) => event === 14, allowance: 10_000 };
  const [{ items }] = savedChats(folded([t.OPEN, t.prompt(), calls]).chats, saving);
  expect(items.map(({ text, title }) => text.length || title)).toEqual([
    ...[2, 9000, 9000, 501],
    "4 items left out of this file",
    ...[501, 9000],
  ]);
});

test.for([
  ["paragraphs", "Some words.\n\n"],
  ["code", "```\na\n\nb\n```\n\n"],
  ["empty lines", "\n"],
  ["one word", "a😀"],
])("a text of %s is cut alike however it grew, into short pieces of whole characters", ([, unit]) => {
  const text = unit.repeat(40_000 / unit.length);
  const growing = new Cutter();
  growing.piecesOf("Another text.\n\n".repeat(1000));
  for (let end = 0; end < text.length; end += 997) growing.piecesOf(text.slice(0, end));
  const pieces = growing.piecesOf(text);
  expect(pieces).toEqual(new Cutter().piecesOf(text));
  const parts = pieces.map(({ start, end }) => text.slice(start, end));
  expect(parts.join("")).toBe(text);
  expect(parts.filter((part) => part.length > 8000 || !part.isWellFormed())).toEqual([]);
  expect(pieces.filter(({ open }) => open)).toEqual([]);
});

test("each piece of a long table has its head", () => {
  const head = "| a | b |\n| - | -: |";
  const pieces = new Cutter().piecesOf(`${head}\n${"| 1 | 2 |\n".repeat(300)}\n${"Words.\n\n".repeat(30)}`);
  expect(pieces.map(({ open }) => open)).toEqual(["", head, head, ""]);
});
