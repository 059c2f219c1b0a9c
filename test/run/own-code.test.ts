import { join } from "node:path";
import { expect, test } from "vitest";
import { check, converse, lint, UsageError } from "../../src/index.js";
import { folderWith, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";

const TRACE = [
  join(
    folderWith({ trace: t.ndjson([t.OPEN, t.HELD, t.toolCall(), t.cancel(), t.modelEnds(true), t.stop(), t.TURN]) }),
    "trace",
  ),
];
const rule = (create, id = "own/rule") => ({ id, severity: "note", summary: "", fix: "", create });
const refusal = (pattern) => expect.objectContaining({ name: "UsageError", message: expect.stringMatching(pattern) });

test.each([
  [{ permissions: "deny" }, /"permissions" must be one of allow, reject/],
  [{ rules: { "turn/empty": "Error" } }, /"rules.turn\/empty" must be one of off, note/],
  [{ scriptedmodel: true }, /no key "scriptedmodel"\. The nearest is "scriptedModel"/],
  [{ baseline: "known.json" }, /"baseline" must be array/],
  [{ command: "./agent" }, /"command" must be array/],
  [{ extraRules: [{ id: "own/rule" }] }, /needs an id, a create function and a severity/],
])("the API refuses %j", (options, message) =>
  expect(check({ command: SAMPLE, ...options })).rejects.toEqual(refusal(message)),
);

test("lint checks its options too", () => expect(lint(TRACE, { strict: "yes" })).rejects.toThrow(UsageError));

test.each([
  [{ model: { sya: "Hi" } }, /"model" has no key "sya"\. The nearest is "say"/],
  [{ model: [{ say: "Hi" }, { end: "length" }] }, /"model.1.end" must be one of max-tokens/],
  [{ permission: "deny" }, /"permission" must be one of allow, reject/],
])("a prompt refuses %j", (options, message) =>
  expect(converse({ command: SAMPLE }, async (driver) => (await driver.open()).prompt("Hi", options))).rejects.toEqual(
    refusal(message),
  ),
);

test("a user's rule that changes what it is given has no effect on any other", async () => {
  const seen = [];
  const vandal = rule(({ conversation }) => ({
    message: ({ json }) => Object.assign(json, { jsonrpc: "1.0" }),
    observation: (event) => Object.assign(event, { hungUp: false }),
    turn: (turn) => Object.assign(turn, { stopReason: "cancelled", givenStopReason: "cancelled", cancel: undefined }),
    end: () => conversation.turns.splice(0),
  }));
  const witness = rule(() => ({ turn: ({ stopReason }) => seen.push(stopReason) }), "own/witness");
  const [plain, vandalised] = [await lint(TRACE), await lint(TRACE, { extraRules: [vandal, witness] })];
  expect([vandalised.verdict, vandalised.findings, seen]).toEqual(["fail", plain.findings, ["end_turn", "end_turn"]]);
});

test.each([
  ["a misspelt listener", () => ({ turns() {} }), /own\/rule has the listener "turns".*The nearest is "turn"/],
  ["a listener that throws", () => ({ update: () => JSON.parse("{") }), /own\/rule threw: .*its listener "update"/],
  [
    "an async listener that throws",
    () => ({ end: async () => JSON.parse("{") }),
    /own\/rule threw: .*its listener "end"/,
  ],
  ["an async create", async () => ({}), /create must return an object of listeners/],
  [
    "a severity that does not exist",
    ({ report }) => ({ end: () => report({ subject: "a", message: "b", severity: "Error" }) }),
    /"Error" is not one of/,
  ],
])("%s is a usage error", (_, create, message) =>
  expect(lint(TRACE, { extraRules: [rule(create)] })).rejects.toEqual(refusal(message)),
);

test("what an async listener reports is waited for", async () => {
  const late = rule(({ report }) => ({
    end: () => new Promise(setImmediate).then(() => report({ subject: "late", message: "Late" })),
  }));
  expect((await lint(TRACE, { extraRules: [late] })).findings.at(-1)).toMatchObject({
    rule: "own/rule",
    subject: "late",
  });
});
