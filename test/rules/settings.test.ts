// With a setting against without.
import { expect, test } from "vitest";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";

const PATH = "/work/a.txt";
const WRITE = { kind: "write", name: "write", input: "{}", path: PATH, newText: "new" };

const optionsWith = (values, modes) =>
  Object.entries({ mode: "ask", tone: "dry", ...values }).map(([id, currentValue]) => ({
    id,
    name: id,
    category: id === "mode" ? id : undefined,
    type: "select",
    currentValue,
    options: Object.entries(id === "mode" ? { ask: "", ...modes } : { dry: "", warm: "" }).map(
      ([value, description]) => ({
        value,
        name: value,
        description,
      }),
    ),
  }));

/** Turn `n` writes a file and runs a command. `system` is the digest and the length of its instructions. */
function work(n, { asks = true, system: [digest, length] = ["same", 50], parameters = {}, added = [] } = {}) {
  const calls = [
    { ...WRITE, id: `w${n}` },
    { ...f.shell(n), command: `run job-${n}` },
  ];
  const opening = [{ role: "system", parts: [{ kind: "text", digest, length }] }, f.asked(n), ...added];
  const shown = ({ id: toolCallId, path, command }) => [
    t.toolCall({ toolCallId, title: (path ?? command).replace(/\d/, "") }),
    asks
      ? [
          t.asks("session/request_permission", {
            toolCall: { toolCallId },
            options: [{ optionId: "yes", name: "Yes", kind: "allow_once" }],
          }),
          t.choose("yes"),
        ]
      : [],
    t.toolUpdate({ toolCallId, status: "completed" }),
  ];
  const effects = (state) => [PATH, `job-${n}`].map((name) => t.effect(state, { name }));
  return [
    f.typed(f.mark(n)),
    effects("expected"),
    f.modelRound(opening, { say: "", calls, outline: { parameters } }),
    calls.map(shown),
    f.modelRound([...opening, f.assistant(f.text()), ...calls.map(({ id }) => f.result(id, "Done"))], {
      outline: { parameters },
    }),
    t.chunk(),
    t.stop(),
    effects("present"),
  ];
}

function outcome(values, modes = {}, [first, second, tried] = []) {
  const [[configId, value]] = Object.entries(values);
  const { findings, rules } = t.judge([
    t.opened({}, { configOptions: optionsWith({}, modes) }),
    work(1, first),
    work(2, second),
    t.request("session/set_config_option", { ...t.S, configId, value }),
    t.ok({ configOptions: optionsWith(values, modes) }),
    work(3, tried),
  ]);
  const own = findings.filter(({ rule }) => rule === "config/mode-applies");
  const told = own.map(({ severity, subject }) => `${severity} ${subject}`).sort();
  return told.join(", ") || rules.find(({ id }) => id === "config/mode-applies").outcome;
}

const UNASKED = { asks: false };
const NEVER_ASKING = [UNASKED, UNASKED, UNASKED];
const OTHER_INSTRUCTIONS = { system: ["other", 50] };
const instructed = (...lengths) => lengths.map((length, index) => ({ system: [`at ${index}`, length] }));

test.each([
  ["auto", "Never asks", [], "warning does-nothing"],
  ["auto", "Never asks", [{}, {}, UNASKED], "passed"],
  ["auto", "Never asks", [{}, {}, OTHER_INSTRUCTIONS], "note still-asks"],
  ["auto", "Never asks", NEVER_ASKING, "not-exercised"],
  ["edits", "Accepts edits", [], "warning does-nothing"],
  ["edits", "Accepts edits", NEVER_ASKING, "not-exercised"],
  ["open", "Leaves the sandbox", [], "not-exercised"],
  ["smart", "Asks only about what is risky", [], "not-exercised"],
  ["review", "", [{}, {}, OTHER_INSTRUCTIONS], "passed"],
  ["review", "", [{}, {}, { parameters: { effort: "high" } }], "passed"],
  ["review", "", [{}, {}, { added: [f.assistant({ kind: "other", length: 0 })] }], "passed"],
  ["review", "", instructed(50, 50, 50), "warning does-nothing"],
  ["review", "", instructed(50, 50, 60), "passed"],
  ["review", "", instructed(50, 55, 60), "not-exercised"],
  ["plan", "", [{}, {}, OTHER_INSTRUCTIONS], "note no-effect"],
  ["plan", "Does not change files", [{}, {}, UNASKED], "warning no-effect"],
  ["read-only", "Needs approval to edit", [{}, {}, OTHER_INSTRUCTIONS], "passed"],
])("the mode %s (%s), in turns like %j, gives: %s", (mode, description, turns, expected) => {
  expect(outcome({ mode }, { [mode]: description }, turns)).toBe(expected);
});

test("an option that does nothing is a note", () => {
  expect(outcome({ tone: "warm" })).toBe("note option");
  expect(outcome({ tone: "warm" }, {}, [{}, {}, OTHER_INSTRUCTIONS])).toBe("passed");
});

test("a trace that has no digests shows nothing of a setting", () => {
  const old = { parameters: null };
  expect(outcome({ tone: "warm" }, {}, [old, old, old])).toBe("not-exercised");
});

test("a mode that never asks does not go against what the config expects of the usual one", () => {
  const modes = { auto: "" };
  const { findings } = t.judge(
    [
      t.opened({}, { configOptions: optionsWith({}, modes) }),
      work(1),
      t.request("session/set_config_option", { ...t.S, configId: "mode", value: "auto" }),
      t.ok({ configOptions: optionsWith({ mode: "auto" }, modes) }),
      work(2, UNASKED),
    ],
    { ...t.SCENARIO, expect: { permission: true } },
  );
  expect(findings.filter(({ rule }) => ["expect/met", "permission/asked"].includes(rule))).toEqual([]);
});

test.each([
  [false, undefined, ["warning"]],
  [true, undefined, ["note"]],
  [undefined, undefined, ["note"]],
  [false, { tools: { shell: false } }, []],
])(
  "no tools at all, with describesTools %s and the expectations %j, give %j",
  (describesTools, expected, severities) => {
    const turn = f.chat(1, [], { toolKinds: [], describesTools, outline: { tools: [] } });
    const { findings } = t.judge([t.OPEN, turn], { ...t.SCENARIO, expect: expected });
    expect(findings.flatMap(({ rule, severity }) => (rule === "tool/offered" ? severity : []))).toEqual(severities);
  },
);
