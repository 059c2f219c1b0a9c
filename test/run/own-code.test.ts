import { join } from "node:path";
import { expect, test } from "vitest";
import { check, converse, lint, testRule, UsageError } from "../../src/index.js";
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

const WRITES = {
  "a message": { message: ({ json }) => Object.assign(json, { jsonrpc: "1.0" }) },
  "an update": { update: (update) => delete update.turn },
  "an observation": { observation: (event) => Object.assign(event, { hungUp: false }) },
  "a turn": { turn: (turn) => Object.assign(turn, { stopReason: "cancelled" }) },
  "a place": { turn: ({ at }) => Object.defineProperty(at, "t", { value: 0 }) },
  "a list": { end: ({ turns }) => turns.reverse() },
  "an item of a list": { end: ({ turns }) => [...turns].map((turn) => Object.freeze(turn)) },
  "a map": { process: ({ sessions }) => sessions.clear() },
  "what a map gives": { process: ({ sessions }) => sessions.get("s1").openTurns.push(1) },
  "what a map lists": { process: ({ sessions }) => [...sessions.values()][0].openTurns.push(1) },
  "a turn, later": { turn: (turn) => Promise.resolve().then(() => delete turn.cancel) },
};

test.each(Object.keys(WRITES))("a user's rule that changes %s is refused", (what) =>
  expect(lint(TRACE, { extraRules: [rule(() => WRITES[what])] })).rejects.toEqual(
    refusal(/own\/rule threw: it tried to change .*read-only.*its listener/),
  ),
);

test("the rule tester refuses it too", () => {
  const [passes, unexercised] = [[{ trace: t.PLAIN }], [{ trace: t.OPEN }]];
  const cases = { passes, unexercised, fails: [{ trace: [t.PLAIN, t.TURN], findings: ["a"] }] };
  return expect(
    testRule(
      rule(() => WRITES["a turn"]),
      cases,
    ),
  ).rejects.toThrow(/tried to change "stopReason"/);
});

test("one that hides the refusal changes no finding", async () => {
  const vandal = rule(({ conversation }) => ({
    message: () => expect(() => conversation.turns.splice(0)).toThrow("read-only"),
    turn: (turn) => expect(() => delete turn.cancel).toThrow("read-only"),
  }));
  const [plain, vandalised] = [await lint(TRACE), await lint(TRACE, { extraRules: [vandal] })];
  expect([vandalised.verdict, vandalised.findings]).toEqual(["fail", plain.findings]);
});

test("what a rule is shown is live, keeps its identity, and reads as plain data", async () => {
  const reader = rule(({ conversation: { turns, connection }, report }) => {
    const { sessions } = connection;
    const updated = new Set();
    return {
      update: ({ turn, body }) => updated.add(turn) && expect(JSON.parse(JSON.stringify(body))).toEqual(body),
      turn: (turn) => expect([updated.has(turn), turns.includes(turn)]).toEqual([true, true]),
      end({ connection: { sessions: latest } }) {
        expect([sessions instanceof Map, Array.isArray(turns)]).toEqual([true, true]);
        expect([latest.size, latest.has("s1"), [...latest.keys()]]).toEqual([1, true, ["s1"]]);
        expect(new Map(latest).get("s1")).toBe(turns[0].session);
        report({
          subject: "seen",
          message: "Seen",
          evidence: [turns[0].at],
          failed: turns,
          stderr: turns[0].attachments,
        });
      },
    };
  });
  const { findings } = structuredClone(await lint(TRACE, { extraRules: [reader] }));
  expect(findings.find(({ rule }) => rule === "own/rule").evidence).toMatchObject([{ from: "client" }]);
});

test.each([
  ["a misspelt listener", () => ({ turns() {} }), /own\/rule has the listener "turns".*The nearest is "turn"/],
  ["a listener that throws", () => ({ update: () => JSON.parse("{") }), /own\/rule threw: .*its listener "update"/],
  [
    "an async listener that throws",
    () => ({ end: async () => JSON.parse("{") }),
    /own\/rule threw: .*its listener "end"/,
  ],
  ["a clone of a view", () => ({ turn: structuredClone }), /cannot be cloned\. Copy one with/],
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
