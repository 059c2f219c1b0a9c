import { join } from "node:path";
import { expect, test } from "vitest";
import { readTrace } from "../../src/trace/read.js";
import { folderWith } from "../support/cli.js";

const WIRE = { t: 0, from: "client", line: "{}" };
const REQUEST = { t: 0, event: "model-request", request: 1, dialect: "d", serves: "text" };

async function read(...lines) {
  const text = lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
  const events = [];
  await readTrace(join(folderWith({ trace: text }), "trace"), { header() {}, event: (event) => events.push(event) });
  return events;
}

test.each([
  [{ ...WIRE, t: "0" }, '"t" must be number.'],
  [{ ...WIRE, from: "server" }, '"from" must be one of client, agent.'],
  [{ t: 0, from: "agent" }, "the event must have required property 'line'."],
  [{ t: 0, event: "exit", code: "1" }, '"code" must be number.'],
  [{ ...REQUEST, outline: { model: "m", messages: [{ role: "user" }] } }, '"outline.messages.0" must have required'],
  [{ ...REQUEST, outline: { model: "m", messages: [[-1, 2]] } }, '"outline.messages.0.0" must be >= 0.'],
  [{ ...REQUEST, reply: { id: "r", calls: [] } }, "\"reply\" must have required property 'tokens'."],
  [{ jsonrpc: "2.0", id: 1 }, "not a trace line"],
  [{ acpCheckTrace: 1 }, "a second trace starts here"],
  [`${JSON.stringify(WIRE)},`, "not a trace line"],
])("%j is refused by its line and field", (line, problem) =>
  expect(read(WIRE, line, WIRE)).rejects.toThrow(`trace:2: ${problem}`),
);

test("a header is held to its schema, and a later format is named as such", async () => {
  await expect(read({ acpCheckTrace: 1, budgets: { timeoutMs: "1s" } })).rejects.toThrow('1: "budgets.timeoutMs" must');
  await expect(read({ acpCheckTrace: 2, scenario: [] })).rejects.toThrow("a later acp-check may read it");
});

test("fields and events of a later release pass", async () => {
  const later = [
    { ...WIRE, more: 1 },
    { t: 1, event: "toString", text: 5 },
  ];
  expect(await read(...later)).toEqual(later);
});

test("bytes and the first release's labels are read as today's fields", async () => {
  const hold = { t: 1, event: "model-hold", request: 1 };
  const events = await read(
    { t: 0, from: "agent", base64: "Yf8=" },
    { ...WIRE, probe: "split-message" },
    { ...WIRE, probe: "streaming" },
    hold,
    hold,
  );
  expect(events.map(({ line, split, tokens }) => tokens ?? split ?? line)).toEqual([
    "a\ufffd",
    true,
    "{}",
    3,
    undefined,
  ]);
});
