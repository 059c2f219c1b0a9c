// The cases of the rules that follow marks, for their families' tests to take in.
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, chunk, stop, error, update } = t;
const { mark, chat, typed, asked, modelRound, result, shown, content, outputOf } = f;

const thinking = (...sent) => [
  OPEN,
  typed(mark(1)),
  modelRound([asked(1)], { reply: { reasoning: mark(7) } }),
  sent,
  chunk(),
  stop(),
];
const THOUGHT = update("agent_thought_chunk", { content: { type: "text", text: mark(7) } });
const usage = (used, size = 100_000) => update("usage_update", { used, size });
const COUNTS = [
  { input: 1000, output: 10, cached: 600 },
  { input: 1300, output: 20, cached: 900 },
];
const using = (...figures) => [
  OPEN,
  figures.map((used, index) => chat(index + 1, [], { reply: { tokens: COUNTS[index] }, sends: usage(used) })),
];
const cancelledThen = (words) => [OPEN, t.HELD, t.cancel(), chunk(words), stop("cancelled")];
const overlapping = (...second) => [OPEN, t.HELD, typed(mark(2)), second];
const commanding = (...answer) => [
  OPEN,
  update("available_commands_update", { availableCommands: [{ name: "status", description: "" }] }),
  typed("/status"),
  answer,
];

export const TURN_CASES = {
  "turn/reasoning": {
    passes: thinking(THOUGHT),
    fails: { "as-message": thinking(chunk(mark(7))), twice: thinking(THOUGHT, THOUGHT) },
    unexercised: [OPEN, chat(1)],
  },
  "turn/echo": {
    passes: [OPEN, chat(1)],
    fails: {
      prompt: [OPEN, chat(1, [], { sends: chunk(mark(1)) })],
      "earlier-answer": [OPEN, chat(1), chat(2, [], { sends: chunk(mark(101)) })],
    },
    unexercised: PLAIN,
  },
  "turn/own-text": {
    passes: cancelledThen("Hel"),
    fails: {
      "after-cancel": cancelledThen("Stopped."),
      "outside-turn": [OPEN, chunk("Welcome")],
      "blank-user-message": [OPEN, t.prompt(), t.userChunk("")],
    },
    unexercised: PLAIN,
  },
  "turn/usage": {
    passes: using(1010, 1320),
    fails: {
      total: using(1010, 2330),
      stale: using(1000, 1000),
      cached: using(400, 400),
      "over-size": [OPEN, usage(11, 10)],
    },
    unexercised: using(5123, 5456),
  },
  "turn/queued": {
    passes: overlapping(modelRound([asked(2)], { say: mark(102) }), chunk(mark(102)), stop()),
    fails: { "no-answer": overlapping(stop()) },
    unexercised: [OPEN, chat(1), chat(2)],
  },
  "turn/slash-command": {
    header: t.SCENARIO,
    passes: commanding(chunk(), stop()),
    fails: { "/status": commanding(stop()) },
    unexercised: commanding(error(-32603, "You are not logged in")),
  },
};

const REJECTED = [
  t.toolCall({ toolCallId: "c1" }),
  t.asks("session/request_permission", {
    toolCall: { toolCallId: "c1" },
    options: [{ optionId: "no", name: "No", kind: "reject_once" }],
  }),
  t.choose("no"),
];
const ALLOWED = [
  t.toolCall({ toolCallId: "c1" }),
  t.asks("session/request_permission", {
    toolCall: { toolCallId: "c1" },
    options: [{ optionId: "yes", name: "Yes", kind: "allow_once" }],
  }),
  t.choose("yes"),
];
const COMPLETED = t.toolUpdate({ toolCallId: "c1", status: "completed" });
const notRun = (client) => f.ran({ client, told: [result("c1", "Not allowed")], effects: { "job-1": [{}, "absent"] } });

const EDIT = { id: "c1", kind: "edit", name: "edit", input: "{}", path: "/work/a.txt", oldText: "two", newText: "$&" };
const diff = (oldText, newText) =>
  shown("c1", "completed", { content: [{ type: "diff", path: EDIT.path, oldText, newText }] });
const changing = (call, after, client = shown("c1"), before = "one two\n") => [
  OPEN,
  f.toolTurn({
    calls: [call],
    client,
    told: [result("c1", "Done")],
    effects: { [EDIT.path]: [{ text: before }, after ? "present" : "absent", { text: after }] },
  }),
];
const WRITE = { ...EDIT, kind: "write", oldText: undefined, newText: "new\n" };
const printing = (updates) => [
  OPEN,
  f.ran(
    {
      client: [
        shown("c1"),
        Array(updates).fill(t.toolUpdate({ toolCallId: "c1", content: content("x".repeat(1000)) })),
      ],
    },
    { printed: 2000 },
  ),
];
const looking = (words, status) => [
  OPEN,
  f.toolTurn({
    calls: [{ id: "c1", kind: "named", name: "grep", input: "{}" }],
    client: shown("c1", status),
    told: [result("c1", words)],
  }),
];
const offering = (toolKinds) => [OPEN, chat(1, [], { toolKinds })];

const COMMAND = { ...f.shell(1), command: "run job-1" };
const askingAbout = (announced, asked = {}, call = COMMAND) => [
  OPEN,
  f.ran({
    calls: [call],
    client: [
      t.toolCall({ toolCallId: "c1", ...announced }),
      t.asks("session/request_permission", {
        toolCall: { toolCallId: "c1", ...asked },
        options: [{ optionId: "yes", name: "Yes", kind: "allow_once" }],
      }),
      t.choose("yes"),
      COMPLETED,
    ],
  }),
];
/** A turn that runs job `n`, or does not. The agent asks if the option of some `kind` is chosen. */
function running(n, state, kind = undefined, command = `run job-0000000${n}`) {
  const toolCall = { toolCallId: `c${n}`, title: command };
  const options = [{ optionId: "it", name: "It", kind }];
  return f.toolTurn({
    calls: [{ ...f.shell(n), command }],
    client: [
      t.toolCall(toolCall),
      kind ? [t.asks("session/request_permission", { toolCall, options }), t.choose("it")] : [],
    ],
    told: [result(`c${n}`, state)],
    effects: { [`job-${n}`]: [{}, state] },
  });
}

export const TOOL_CASES = {
  "permission/names-work": {
    passes: askingAbout({ rawInput: { argv: ["run", "job-1"] } }, { title: "Run a command" }),
    fails: {
      command: askingAbout({ title: "run job-1" }, { title: "Read README.md" }),
      file: askingAbout({ title: "Write a file" }, {}, WRITE),
    },
    unexercised: askingAbout({ title: "Look it up" }, {}, { ...f.shell(1), kind: "named" }),
  },
  "permission/once": {
    passes: [OPEN, running(1, "present", "allow_once"), running(2, "absent", "reject_once")],
    fails: {
      allowed: [OPEN, running(1, "present", "allow_once"), running(2, "present")],
      rejected: [OPEN, running(1, "absent", "reject_once"), running(2, "absent")],
    },
    unexercised: [
      OPEN,
      running(1, "present", "allow_once"),
      running(2, "present", undefined, "ls"),
      running(3, "present", "allow_always", "make"),
      running(4, "present"),
    ],
  },
  "tool/offered": { passes: offering(["shell"]), fails: { "none = note": offering(["read"]) }, unexercised: PLAIN },
  "tool/works": {
    passes: looking("No matches", "completed"),
    fails: { grep: looking("'NoneType' object has no attribute 'search'", "failed") },
    unexercised: looking("The pattern is not valid", "failed"),
  },
  "tool/as-called": {
    passes: [OPEN, f.ran({}, { text: "a  b" }, { text: "a  b" })],
    fails: {
      arguments: [OPEN, f.ran({}, { text: "a" }, { text: "a  b" })],
      twice: [OPEN, f.ran({}, { runs: 2 })],
      unseen: [OPEN, f.ran({ client: [] })],
    },
    unexercised: [OPEN, notRun(REJECTED)],
  },
  "tool/batch": {
    passes: [OPEN, f.ranBoth()],
    fails: {
      "not-run": [OPEN, f.ranBoth({ effects: { "job-1": [{}, "present"], "job-2": [{}, "absent"] } })],
      "one-id": [OPEN, f.ranBoth({ client: shown("own", "completed", { title: "job-1 and job-2" }) })],
      "wrong-output": [
        OPEN,
        f.ranBoth({ client: [1, 2].map((n) => shown(`c${n}`, "completed", { content: content(outputOf(3 - n)) })) }),
      ],
    },
    unexercised: [OPEN, f.ran()],
  },
  "tool/status": {
    passes: [OPEN, f.ran()],
    fails: {
      rejected: [OPEN, notRun([REJECTED, COMPLETED])],
      "not-written": [
        OPEN,
        f.toolTurn({
          calls: [WRITE, f.shell(2)],
          client: shown("c1"),
          told: [result("c1", "ENOTDIR")],
          effects: { [EDIT.path]: [{}, "absent"] },
        }),
      ],
      succeeded: [OPEN, f.ran({ client: shown("c1", "failed") })],
      "exit-code = note": [OPEN, f.ran({}, { exitCode: 43 })],
    },
    unexercised: [OPEN, notRun(REJECTED)],
  },
  "tool/file-change": {
    passes: changing(EDIT, "one $&\r\n"),
    fails: {
      edit: changing(EDIT, "one two two\n"),
      write: changing(WRITE, "one two\nnew\n"),
      unchanged: changing(EDIT, undefined),
      "line-ends = note": changing(EDIT, "one $&\n", undefined, "one two\r\n"),
    },
    unexercised: changing(EDIT, undefined, shown("c1", "failed")),
  },
  "tool/diff": {
    passes: changing(EDIT, "one $&\n", diff("two", "$&")),
    fails: {
      oldText: changing(WRITE, "new\n", diff(null, "new\n")),
      newText: changing(WRITE, "new\n", diff("one two\n", "+new")),
      "none = note": changing(WRITE, "new\n"),
    },
    unexercised: [OPEN, f.ran()],
  },
  "tool/output-growth": { passes: printing(6), fails: { resent: printing(30) }, unexercised: [OPEN, f.ran()] },
  "permission/asked": {
    passes: [OPEN, f.ran({ client: [ALLOWED, COMPLETED] })],
    fails: { unasked: [OPEN, f.ran()] },
    unexercised: [OPEN, chat(1)],
  },
};

const LOADS = { loadSession: true };
const MOMENT = `One moment, while I look at the files in Köln. ${mark(50)}`;
const endedCall = (fields = {}) =>
  t.toolCall({ title: "run job-1", kind: "execute", status: "failed", content: f.content(f.outputOf(1)), ...fields });
/** A turn with some words, a call that fails, and an answer; then its replay, with any part of that changed. */
export const replayingRound = ({ before = chunk(MOMENT), call = endedCall(), last = [] }) => [
  t.opened(LOADS),
  f.typed(mark(1)),
  f.modelRound([f.asked(1)], { say: MOMENT, calls: [f.shell(1)] }),
  chunk(MOMENT),
  endedCall(),
  f.modelRound([f.asked(1)], { say: mark(101) }),
  chunk(mark(101)),
  t.stop(),
  f.inSecondProcess(f.restarted("session/load", LOADS, { replay: [USER_1, before, call, AGENT_1, last] })),
];
const replaying = (...replay) => [
  t.opened(LOADS),
  chat(1),
  chat(2),
  f.inSecondProcess(f.restarted("session/load", LOADS, { replay })),
];
const [USER_1, AGENT_1, USER_2, AGENT_2] = [
  t.userChunk(mark(1)),
  chunk(mark(101)),
  t.userChunk(mark(2)),
  chunk(mark(102)),
];
const server = (facts = {}) => ({
  event: "mcp",
  server: "stdio",
  state: "initialized",
  tool: mark(20),
  result: mark(21),
  gotSecret: true,
  called: [],
  ...facts,
});
const openedWithMcp = (session = {}) => [
  t.greeted(),
  t.request("session/new", { ...t.NEW, mcpServers: [{ name: "stdio", command: "/a", args: [], env: [] }] }),
  t.ok({ ...t.S, ...session }),
  server(),
];
const WITH_MCP = openedWithMcp();
const OFFERED = { outline: { tools: [{ name: mark(20), marks: [mark(20)] }] } };
export const callingMcp = (called, told, session = {}, { failed, status } = {}) => [
  openedWithMcp(session),
  typed(mark(1)),
  modelRound([asked(1)], {
    ...OFFERED,
    say: "",
    calls: [{ id: "c1", kind: "named", name: `mcp__${mark(20)}`, input: mark(22) }],
  }),
  status ? t.toolCall({ toolCallId: "c1", status }) : [],
  modelRound([asked(1), result("c1", told)], OFFERED),
  chunk(),
  stop(),
  server({ called, failed }),
];

const failingMcp = (told, status) => callingMcp([mark(22)], told, {}, { failed: [mark(22)], status });
const cancellingMcp = (gotCancel) => [
  WITH_MCP,
  t.prompt(),
  t.cancel("mcp-call"),
  stop("cancelled"),
  server({ gotCancel }),
];

const S2 = { sessionId: "s2" };
const besideMcp = (round) => [WITH_MCP, chat(1, [], OFFERED), t.newSession(S2), chat(2, [], { session: S2, ...round })];

const MODES = { currentModeId: "code", availableModes: ["code", "plan"].map((id) => ({ id, name: id })) };
const writing = (state, id) =>
  f.toolTurn({
    calls: [{ ...WRITE, id }],
    client: shown(id, state === "present" ? "completed" : "failed"),
    told: [result(id, state)],
    effects: { [EDIT.path]: [{}, state] },
  });
const choosing = (modeId) => [t.request("session/set_mode", { ...t.S, modeId }), t.ok()];
const throughPlan = (inPlan, afterwards) => [
  t.opened({}, { modes: MODES }),
  writing("present", "c1"),
  choosing("plan"),
  writing(inPlan, "c2"),
  choosing("code"),
  afterwards ? writing(afterwards, "c3") : [],
];

export const SESSION_CASES = {
  "config/mode-applies": {
    passes: throughPlan("absent", "present"),
    fails: { "not-left": throughPlan("absent", "absent"), "no-effect = note": throughPlan("present", "present") },
    unexercised: throughPlan("absent"),
  },
  "mcp/isolation": {
    passes: besideMcp({}),
    fails: { "other-session": besideMcp(OFFERED) },
    unexercised: [WITH_MCP, chat(1), t.newSession(S2), chat(2, [], { session: S2 })],
  },
  "session/replay-content": {
    passes: replaying(USER_1, AGENT_1, USER_2, AGENT_2),
    fails: {
      "added-text": replaying(t.userChunk("<context>Be brief</context>"), USER_1, AGENT_1, USER_2, AGENT_2),
      twice: replaying(USER_1, AGENT_1, AGENT_1, USER_2, AGENT_2),
      order: replaying(USER_2, AGENT_2, USER_1, AGENT_1),
      speaker: replaying(chunk(mark(1)), AGENT_1, USER_2, AGENT_2),
      "words-before-call": replayingRound({ before: [] }),
      text: replayingRound({ before: chunk(MOMENT.replace("ö", "?")) }),
      "tool-calls": replayingRound({ call: [] }),
      "tool-twice": replayingRound({ call: [endedCall(), endedCall({ toolCallId: "its-result" })] }),
      "tool-status": replayingRound({ call: endedCall({ status: "completed" }) }),
      "tool-order": replayingRound({ call: [], last: endedCall() }),
      "tool-kind = note": replayingRound({ call: endedCall({ kind: "other" }) }),
      "tool-title = note": replayingRound({ call: endedCall({ title: "shell" }) }),
      "tool-content = note": replayingRound({ call: endedCall({ content: [] }) }),
    },
    unexercised: [t.opened(LOADS), chat(1)],
  },
  "mcp/credentials": {
    passes: [OPEN, server()],
    fails: { env: [OPEN, server({ gotSecret: false })], headers: [OPEN, server({ server: "http", gotSecret: false })] },
    unexercised: [OPEN, server({ state: "absent", gotSecret: false })],
  },
  "mcp/tool-list": {
    passes: [WITH_MCP, server({ gotNextPage: true, gotNewList: true })],
    fails: {
      "next-page": [WITH_MCP, server({ gotNextPage: false })],
      changed: [WITH_MCP, server({ gotNextPage: true, gotNewList: false })],
    },
    unexercised: [OPEN, server({ gotNextPage: false })],
  },
  "mcp/tool-error": {
    passes: failingMcp(mark(21), "failed"),
    fails: { completed: failingMcp(mark(21), "completed") },
    unexercised: callingMcp([mark(22)], mark(21), {}, { status: "completed" }),
  },
  "mcp/cancel": {
    passes: cancellingMcp(true),
    fails: { "not-told": cancellingMcp(false) },
    unexercised: cancellingMcp(undefined),
  },
  "mcp/tool": {
    passes: callingMcp([mark(22)], mark(21)),
    fails: {
      "not-offered": [WITH_MCP, chat(1)],
      "not-called": callingMcp([], "No such tool"),
      result: callingMcp([mark(22)], "Done"),
      "error-result": failingMcp("It failed"),
    },
    unexercised: [WITH_MCP, chat(1, [], { outline: { tools: [{ name: "use_mcp_tool" }] } })],
  },
};

const located = (line) => [OPEN, t.prompt(), t.toolCall({ locations: [{ path: "/a", line }] })];
const loggingIn = (answer) => [
  t.greeted({ authMethods: [{ id: "key", name: "Key" }] }),
  t.request("authenticate", { methodId: "other" }, "unknown-auth-method"),
  answer,
];

export const WIRE_CASES = {
  "schema/values": {
    passes: [located(1), update("session_info_update", { updatedAt: "2026-01-31T09:30:00.123456+01:00" })],
    fails: {
      "locations[].line": located(0),
      updatedAt: [OPEN, update("session_info_update", { updatedAt: "1769851800" })],
      "image.data": [
        OPEN,
        t.prompt(),
        update("agent_message_chunk", {
          content: { type: "image", mimeType: "image/png", data: "data:image/png;base64,AAAA" },
        }),
      ],
    },
    unexercised: PLAIN,
  },
  "auth/unknown-method": {
    passes: loggingIn(error(-32602)),
    fails: { accepted: loggingIn(t.ok()), unanswered: loggingIn(t.timeout({ shortened: true })) },
    unexercised: t.SILENCE,
  },
};
