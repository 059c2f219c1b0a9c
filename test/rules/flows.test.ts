// What released rules check besides, once marks can be followed.

import { describe, expect, test } from "vitest";
import { Fold } from "../../src/session/fold.js";
import { followedCalls } from "../../src/session/followed-calls.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { callingMcp } from "./flow-cases.js";

const { OPEN, chunk, stop, error } = t;
const { mark, asked, typed, modelRound, result } = f;

const found = (steps, header = undefined) =>
  t
    .judge(steps, header)
    .findings.flatMap(({ severity, rule, subject }) => (severity === "note" ? [] : `${severity} ${rule} ${subject}`));

const twoRounds = (...texts) => [
  OPEN,
  typed("Hi"),
  modelRound([], { say: "Before.", calls: [f.shell(1)] }),
  modelRound([], { say: "After." }),
  texts.map((text) => chunk(text)),
  stop(),
];
const plan = (...statuses) => statuses.map((status, index) => ({ text: `Step ${index}`, status }));
const planRound = (state, sent) => [
  modelRound([], { say: "", calls: [{ id: "c1", kind: "plan", name: "todo", input: "{}", plan: state }] }),
  sent
    ? t.update("plan", { entries: sent.map(({ text, status }) => ({ content: text, status, priority: "low" })) })
    : [],
];
const planning = (state, sent) => [
  OPEN,
  typed("Hi"),
  planRound(plan("pending", "pending"), plan("pending", "pending")),
  planRound(state, sent),
  modelRound([]),
  chunk(),
  stop(),
];
const MOVED = plan("completed", "in_progress");
const link = (n) => ({ type: "resource_link", uri: `file:///${mark(n)}`, name: "a" });
const MODES = { modes: { currentModeId: "a", availableModes: [{ id: "a", name: "A" }] } };
const SET_MODE = t.request("session/set_mode", { ...t.S, modeId: "a" });
const USED = t.update("usage_update", { used: 210, size: 9000 });
const choosing = (answer) => [t.opened({}, MODES), SET_MODE, answer];
const relative = (path) => [
  OPEN,
  typed("Hi"),
  modelRound([], { calls: [{ ...f.shell(1), kind: "write", path }] }),
  t.toolCall({ locations: [{ path: "a.txt" }] }),
];
const rejecting = (id) => [
  t.toolCall({ toolCallId: id }),
  t.asks("session/request_permission", {
    toolCall: { toolCallId: id },
    options: [{ optionId: "no", name: "No", kind: "reject_always" }],
  }),
  t.choose("no"),
  t.toolUpdate({ toolCallId: id, status: "failed" }),
];

test.each([
  ["text before and after a tool", twoRounds("Before.", "After."), []],
  ["text before a tool that is lost", twoRounds("After."), ["warning turn/text-intact lost"]],
  ["text before a tool that comes again", twoRounds("Before.", "Before.After."), ["warning turn/text-intact twice"]],
  ["text before a tool that comes last", twoRounds("After.", "Before."), ["warning turn/text-intact order"]],
  ["a plan that moves on", planning(MOVED, MOVED), []],
  ["a plan that is taken away when done", planning(plan("completed", "completed"), []), []],
  ["a plan whose statuses stay", planning(MOVED, plan("pending", "pending")), ["warning turn/plan status"]],
  ["a plan of which only a part is sent", planning(MOVED, MOVED.slice(1)), ["warning turn/plan entries"]],
  ["a plan that is sent only once", planning(MOVED), ["warning turn/plan entries"]],
  [
    "a second link that is lost",
    [OPEN, typed(mark(1), [link(2), link(3)]), modelRound([f.user(f.text(mark(1), mark(2)))]), chunk(), stop()],
    ["warning turn/link-reaches-model resource_link"],
  ],
  ...["stream-error", "no-finish"].map((ending) => [
    `${ending} as end_turn`,
    [OPEN, typed("Hi"), t.serves(ending), chunk(), stop()],
    [`warning turn/model-error ${ending}`],
  ]),
  [
    "a mode that is not offered",
    [t.opened({}, MODES), t.update("current_mode_update", { currentModeId: "b" })],
    ["warning config/current-value current_mode_update"],
  ],
  [
    "a mode that comes with another model",
    [
      t.opened({}, MODES),
      t.request("session/set_config_option", { ...t.S, configId: "model", value: "large" }),
      t.update("current_mode_update", { currentModeId: "b" }),
      t.ok({ configOptions: [] }),
    ],
    [],
  ],
  ["a word on a changed mode, after a turn", [t.opened({}, MODES), t.TURN, SET_MODE, chunk("Now in a"), t.ok()], []],
  [
    "a word on a changed mode, inside an answer",
    [
      t.opened({}, MODES),
      t.HELD,
      chunk("Hel"),
      SET_MODE,
      chunk("Now in a"),
      t.ok(),
      t.modelEnds(),
      chunk("lo"),
      stop(),
    ],
    [],
  ],
  [
    "usage that leaves out the reply to a cancelled turn",
    [
      OPEN,
      f.chat(1, [], { sends: USED }),
      typed("Hi"),
      modelRound([asked(1), f.answered(1), f.user(f.text())], { reply: { tokens: { input: 400, output: 10 } } }),
      t.cancel(),
      USED,
      stop("cancelled"),
    ],
    [],
  ],
  [
    "an offered mode that is called invalid",
    choosing(error(-32603, "Internal error", { details: "Invalid Mode" })),
    ["warning config/set-mode refused"],
  ],
  [
    "an offered mode that is declined with a reason",
    choosing(error(-32603, "The folder is not trusted")),
    ["warning config/set-mode refused"],
  ],
  ["a relative path that the model gave", relative("a.txt"), ["warning tool/absolute-paths path from the model"]],
  [
    "the same, shown only after the model was asked again",
    relative("a.txt").toSpliced(3, 0, t.serves("text")),
    ["warning tool/absolute-paths path from the model"],
  ],
  ["a relative path of the agent's own", relative("/work/a.txt"), ["error tool/absolute-paths locations[].path"]],
  [
    "a relative additional directory",
    [
      t.opened({ sessionCapabilities: { list: {} } }),
      t.request("session/list"),
      t.ok({ sessions: [{ sessionId: "s9", cwd: "/a", additionalDirectories: ["b"] }] }),
    ],
    ["warning session/list additionalDirectories"],
  ],
  [
    "one call of a batch that runs though rejected for good",
    [
      OPEN,
      f.ranBoth({
        client: [rejecting("c1"), rejecting("c2")],
        told: [result("c1", "No"), result("c2", "No")],
        effects: { "job-1": [{}, "absent"], "job-2": [{}, "present"] },
      }),
    ],
    ["error permission/honoured rejected"],
  ],
])("%s", (_, steps, findings) => expect(found(steps)).toEqual(findings));

test("a running turn that a second prompt makes fail gets a note, and a refused second prompt gets none", () => {
  const notes = (...ends) =>
    t.judge([OPEN, t.HELD, typed(mark(2)), ends]).findings.filter(({ rule }) => rule === "turn/queued");
  expect(notes(error(-32603, "Busy"), t.modelEnds(true), error(-32603, "Aborted"))).toMatchObject([
    { severity: "note", subject: "first-fails", message: expect.stringContaining("Aborted") },
  ]);
  expect(notes(error(-32603, "Busy"), t.modelEnds(), chunk(), stop())).toEqual([]);
});

const declinedWrite = () =>
  f.toolTurn({
    calls: [{ ...f.shell(1), kind: "write", path: "/work/a.txt" }],
    client: [t.toolCall({ title: "a.txt" }), t.permission(), t.choose("yes"), t.toolUpdate({ status: "failed" })],
    told: [result("c1", "Not in plan mode")],
    effects: { "/work/a.txt": [{}, "absent"] },
  });

test("a write that plan mode declines after it was allowed is no fault", () => {
  const modes = { currentModeId: "code", availableModes: ["code", "plan"].map((id) => ({ id, name: id })) };
  const declined = (...change) =>
    found([t.opened({}, { modes }), change, declinedWrite()]).filter(
      (finding) => !finding.includes("desktop/no-modes"),
    );
  expect(declined()).toEqual(["warning permission/allowed-runs write"]);
  const toPlan = () => [t.request("session/set_mode", { ...t.S, modeId: "plan" }), t.ok()];
  expect(declined(t.TURN, toPlan())).toEqual([]);
  expect(declined(t.TURN, toPlan(), t.TURN)).toEqual([]);
  expect(declined(toPlan())).toEqual([]);
});

describe("a session that begins in a read-only mode", () => {
  const modes = { currentModeId: "read-only", availableModes: [{ id: "read-only", name: "Read only" }] };
  const outcomeOf = (id, steps) => t.judge(steps).rules.find((rule) => rule.id === id);
  const UNSEEN = { outcome: "not-exercised", reason: expect.stringContaining('"mode" in the config') };

  test("may decline an MCP tool, and is judged on one that it calls", () => {
    expect(outcomeOf("mcp/tool", callingMcp([], "Read only", { modes }))).toMatchObject(UNSEEN);
    expect(outcomeOf("mcp/tool", callingMcp([mark(22)], mark(21), { modes })).outcome).toBe("passed");
    expect(outcomeOf("mcp/tool", callingMcp([mark(22)], "Done", { modes })).outcome).toBe("failed");
  });

  test("is named as the reason why an allowed tool was not seen to run", () => {
    const steps = [t.opened({}, { modes }), declinedWrite()];
    expect(outcomeOf("permission/allowed-runs", steps)).toMatchObject(UNSEEN);
  });
});

test("an ending after a tool has a row of its own", () => {
  const limited = (...before) => [typed("Hi"), before, t.serves("max-tokens"), chunk()];
  const { stopReasons } = t.judge([
    OPEN,
    limited(),
    stop("max_tokens"),
    limited(t.serves("tools", { calls: ["shell"] })),
    stop(),
  ]);
  expect(stopReasons.map(({ description, right }) => [description, right])).toEqual([
    ["hit the token limit", true],
    ["hit the token limit after a tool", false],
  ]);
});

test.each([
  ["The prompt parameter is missing", ["error turn/completes plain"]],
  ["Unknown model", []],
])("a first plain prompt that is refused as invalid with %j", (message, findings) =>
  expect(found([OPEN, t.prompt(), error(-32602, message), t.END], t.SCENARIO)).toEqual(findings),
);

test("a crash and a hang say where the turn stood", () => {
  const calling = [
    OPEN,
    typed("Hi"),
    modelRound([], { calls: [f.shell(1)] }),
    t.toolCall(),
    t.toolUpdate({ status: "completed" }),
  ];
  const messages = [[{ event: "exit", code: 1 }], [t.wait(5000), t.timeout()]].map(
    (end) => t.judge([calling, end]).findings[0].message,
  );
  expect(messages).toEqual(Array(2).fill(expect.stringContaining('The model had just called "shell".')));
});

test.each([
  [{ tools: { shell: true, write: false } }, []],
  [{ tools: { write: true, shell: false } }, ["error expect/met tools: write", "error expect/met tools: shell"]],
  [{ modelSees: ["Be brief", "Be kind"] }, ['error expect/met modelSees: "Be kind"']],
])("the config's expectation %j", (expected, findings) =>
  expect(
    found([OPEN, f.chat(1, [], { toolKinds: ["shell"], lacks: [1] }), t.END], { ...t.SCENARIO, expect: expected }),
  ).toEqual(findings),
);

test("a model that was never asked is explained by the routes that it could not serve", () => {
  const unserved = { event: "model-unserved", route: "POST /api/generate", status: 404 };
  const { notices } = t.judge([OPEN, typed(mark(1)), unserved, chunk(), stop(), t.END], {
    ...t.SCENARIO,
    scriptedModel: true,
  });
  expect(notices).toEqual([expect.stringContaining("but sent POST /api/generate")]);
});

test("a replay that lacks the second of two like prompts is incomplete", () => {
  const turn = (n) => [
    typed(`The same twenty characters ${mark(n)}`),
    modelRound([1, 2].slice(0, n).map(asked)),
    chunk(),
    stop(),
  ];
  const load = f.restarted(
    "session/load",
    { loadSession: true },
    { replay: [t.userChunk(`The same twenty characters ${mark(1)}`), chunk(), chunk()] },
  );
  expect(found([t.opened({ loadSession: true }), turn(1), turn(2), f.inSecondProcess(load)])).toEqual([
    "error session/load-replay incomplete",
  ]);
});

test("an agent that stops at its limit of rounds has not lost an MCP tool's result", () => {
  const [opening, prompt, calling, , , , , look] = callingMcp([mark(22)], mark(21));
  expect(found([opening, prompt, calling, stop("max_turn_requests"), look])).toEqual([]);
  expect(found([opening, prompt, calling, stop(), look])).toContain("warning mcp/tool result");
});

test("a call with an id of the agent's own is known by its order, though it is shown a round late", () => {
  const steps = [
    t.OPEN,
    f.typed(f.mark(1)),
    f.modelRound([f.asked(1)], { say: "", calls: [f.shell(1)] }),
    f.modelRound([f.asked(1), f.assistant(), f.result("c1", "One.")], { say: "", calls: [f.shell(2)] }),
    f.shown("first"),
    f.shown("second"),
    f.modelRound([f.asked(1), f.assistant(), f.result("c2", "Two.")]),
    t.stop(),
  ];
  const fold = new Fold(undefined);
  for (const event of t.eventsOf(steps)) fold.push(event, event);
  const [turn] = fold.state.conversation.turns;
  expect(followedCalls(turn).map(({ toolCall }) => toolCall?.id)).toEqual(["first", "second"]);
});

test("usage that lags a request behind within a turn is no miscount of cached tokens", () => {
  const round = (input, calls, used) => [
    f.modelRound([f.asked(1)], {
      calls,
      reply: { tokens: { input, output: 31, cached: input - 40, cacheWritten: 40 } },
    }),
    t.update("usage_update", { used, size: 9000 }),
  ];
  const steps = [t.OPEN, f.typed(f.mark(1)), round(1000, [f.shell(1)], 1031), round(1040, [f.shell(2)], 1031)];
  const subjectsAfter = (used) =>
    t
      .judge([steps, round(1080, [], used), t.stop()])
      .findings.flatMap(({ rule, subject }) => (rule === "turn/usage" ? subject : []));
  expect([subjectsAfter(1111), subjectsAfter(1071)]).toEqual([[], ["cached"]]);
});

test("an advertised command need not pass its words on to the model, though a plain prompt must", () => {
  const offer = t.update("available_commands_update", { availableCommands: [{ name: "init", description: "" }] });
  const without = f.modelRound([f.user(f.text())], { script: undefined });
  const isBlamed = (words) =>
    t
      .judge([t.OPEN, offer, f.typed(`${words} ${f.mark(1)}`), without, t.chunk(), t.stop()])
      .findings.some(({ rule }) => rule === "model/prompt");
  expect([isBlamed("/init"), isBlamed("Please")]).toEqual([false, true]);
});
