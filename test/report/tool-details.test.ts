import { expect, test } from "vitest";
import { ToolDetails } from "../../src/report/tool-details.js";

const update = (sessionUpdate, fields) => ({
  method: "session/update",
  params: { update: { sessionUpdate, toolCallId: "a", ...fields } },
});
const saying = (text) =>
  update("tool_call_update", { content: [{ type: "content", content: { type: "text", text } }] });
function shown(...messages) {
  const details = new ToolDetails();
  return messages.map((message) => details.of(message.method ? "agent" : "client", message));
}

test("a permission request has what was said of its call before, with its diff", () => {
  const diff = { type: "diff", path: "/a.txt", oldText: "one\ntwo\n", newText: "one\n2\n" };
  const params = {
    toolCall: { toolCallId: "a", content: [diff] },
    options: [{ name: "Yes", kind: "allow_once", optionId: "y" }],
  };
  const [, lines] = shown(update("tool_call", { title: "Edit", kind: "edit" }), {
    method: "session/request_permission",
    params,
  });
  expect(lines).toEqual([
    "title    Edit",
    "kind     edit",
    "diff     /a.txt",
    "         @@ line 1",
    "          one",
    "         -two",
    "         +2",
    'option   "Yes" (allow_once, id "y")',
  ]);
});

test("output is shown once, however it comes", () => {
  const raw = update("tool_call_update", { rawOutput: { rows: 2 } });
  expect(shown(saying("a\n"), saying("a\nb\r\n"), saying("c"), raw)).toEqual([["a"], ["b"], ["c"], []]);
  expect(shown(raw)).toEqual([["{", '  "rows": 2', "}"]]);
  const read = { method: "terminal/output", id: 1, params: { terminalId: "t" } };
  const given = (output) => ({ id: 1, result: { output } });
  expect(shown(read, given("a\n"), read, given("a\nb\n")).flat()).toEqual(["a", "b"]);
});

test.each([200, 5000])("of %d lines and more, only the start is shown, and that is said once", (count) => {
  const text = "x\n".repeat(count);
  const lines = shown(saying(text), saying(`${text}y\n`), saying(`${text}y\nz\n`)).flat();
  expect([lines.length, lines.at(-1)]).toEqual([201, expect.stringMatching(/^… and \d+ lines? more/)]);
});

test("messages of any shape are taken", () => {
  const odd = [null, 1, "a", [null], { type: "diff", oldText: 1, changes: 2 }, { content: { type: {} } }];
  for (const value of odd) {
    const call = { toolCallId: value, title: value, content: value, locations: value };
    const params = { toolCall: call, subject: value, options: [value] };
    const lines = shown(update("tool_call", call), { method: "session/request_permission", params }).flat();
    expect(lines.filter((line) => typeof line !== "string" || line.includes("\n"))).toEqual([]);
  }
});
