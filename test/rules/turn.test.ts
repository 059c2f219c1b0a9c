import { expect, test } from "vitest";
import { modelRound } from "../support/flows.js";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";
import { TURN_CASES } from "./flow-cases.js";
import * as m from "./mishap-cases.js";
import { COMPACTION_CASES } from "./status-cases.js";

const { OPEN, PLAIN, TURN, HELD, QUIET, error, prompt, chunk, stop, cancel, script, serves, effect, modelEnds } = t;
const scripted = (...rest) => [OPEN, script(), prompt(), rest];
const LINK = { type: "resource_link", uri: "file:///a", name: "a" };
const linked = (sawExpected) => [OPEN, script(), prompt([LINK]), serves("text", { sawExpected }), chunk(), stop()];
const paused = (streaming, before, after) => [
  OPEN,
  script(true),
  prompt(),
  t.asksModel("text", { streaming }),
  (state) => ({ ...t.modelHolds(state), tokens: 3 }),
  before,
  t.wait(1500),
  modelEnds(),
  after,
  stop(),
];
const LOOP = Array(6).fill(serves("tools", { calls: ["shell"] }));
const PLAN = t.update("plan", { entries: [] });
const planned = (step) => [t.opened({}, {}, { plan: {} }), step];
const markdown = (path) => t.update("plan_update", { plan: { type: "markdown", planId: "1", content: "", path } });
const STOPPED = [OPEN, HELD, chunk(), cancel(), modelEnds(true)];
const CANCELLED = [STOPPED, stop("cancelled")];
const RUNNING = [OPEN, t.calling(), effect("running"), effect("absent", { name: "next" }), cancel("tool")];
const S2 = { sessionId: "s2" };
const OTHER_CANCELLED = [OPEN, t.newSession(S2), prompt(), chunk(), cancel("idle", S2)];
const SENTENCE = "A sentence of some length.";

testRules(["turn", "cancel"], {
  ...COMPACTION_CASES,
  ...TURN_CASES,
  "turn/completes": {
    passes: scripted(serves("text"), chunk(), stop()),
    fails: {
      plain: scripted(serves("text"), error(-32603, "rate limit exceeded")),
      "refused-tool = warning": [OPEN, t.calling(), t.permission(), t.choose("no"), error(-32603)],
    },
    unexercised: [PLAIN, prompt(), error(-32603)],
  },
  "turn/stop-reason": {
    passes: PLAIN,
    fails: {
      cancelled: [OPEN, prompt(), chunk(), stop("cancelled")],
      max_tokens: scripted(serves("text"), chunk(), stop("max_tokens")),
    },
    unexercised: CANCELLED,
  },
  "turn/empty": {
    passes: PLAIN,
    fails: { end_turn: [OPEN, prompt(), stop()] },
    unexercised: [OPEN, prompt(), t.raw("Hello"), stop()],
  },
  "turn/late-output": { passes: [PLAIN, QUIET], fails: { chunk: [PLAIN, chunk()] }, unexercised: PLAIN },
  "turn/back-to-back": {
    passes: [PLAIN, TURN],
    fails: {
      busy: [PLAIN, prompt(), error(-32600, "Agent is busy")],
      "busy = note": [PLAIN, prompt(), error(-32603, "Agent is busy")],
    },
    unexercised: [PLAIN, prompt(), error(-32603)],
  },
  "turn/text-intact": {
    passes: scripted(serves("text"), chunk("A notice. "), chunk("Hel"), chunk("lo"), stop()),
    fails: {
      twice: [OPEN, prompt(), chunk(SENTENCE.slice(0, 9)), chunk(SENTENCE.slice(9)), chunk(SENTENCE), stop()],
      cumulative: [OPEN, prompt(), [2, 9, 99].map((length) => chunk(SENTENCE.slice(0, length))), stop()],
      lost: scripted(serves("text"), chunk("Hel"), stop()),
      "white-space": scripted(serves("text"), chunk("Hel\nlo"), stop()),
      "split-character": scripted(serves("text"), chunk("H\ufffdllo"), stop()),
    },
    unexercised: PLAIN,
  },
  "turn/streaming": {
    passes: paused(true, chunk(), []),
    fails: { "held-back": paused(true, [], chunk()), "not-streamed = note": paused(false, [], chunk()) },
    unexercised: PLAIN,
  },
  "turn/prompt-content": {
    passes: linked(true),
    fails: {
      resource_link: [PLAIN, prompt([LINK]), error(-32602)],
      "_meta = warning": [PLAIN, prompt([], { ...t.S, _meta: {} }), error(-32602)],
    },
    unexercised: [PLAIN, prompt([LINK]), error(-32603, "rate limit reached")],
  },
  "turn/link-reaches-model": {
    passes: linked(true),
    fails: { resource_link: linked(false) },
    unexercised: linked(undefined),
  },
  "turn/max-tokens": {
    passes: scripted(serves("max-tokens"), stop("max_tokens")),
    fails: { "max-tokens": scripted(serves("max-tokens"), error(-32603)) },
    unexercised: scripted(serves("text"), stop()),
  },
  "turn/refusal": {
    passes: scripted(serves("refusal"), stop("refusal")),
    fails: { refusal: scripted(serves("refusal"), stop()) },
    unexercised: PLAIN,
  },
  "turn/model-error": {
    passes: scripted(serves("http-400"), error(-32603)),
    fails: {
      "http-401": scripted(serves("http-401"), chunk("Error 401"), stop()),
      cut: scripted(serves("cut"), stop()),
      message: scripted(serves("http-400", { failsWith: "on purpose" }), error(-32603, "Request failed")),
    },
    unexercised: scripted(serves("cut"), t.timeout({ shortened: true })),
  },
  "turn/retries": m.RETRIES,
  "turn/fillers": m.FILLERS,
  "turn/max-requests": {
    passes: scripted(LOOP, stop("max_turn_requests")),
    fails: { "tool-loop": scripted(LOOP, stop()) },
    unexercised: scripted(LOOP[0], stop()),
  },
  "turn/recovers": {
    passes: scripted(serves("http-400"), error(-32603), TURN),
    fails: { "next-turn": scripted(serves("http-400"), error(-32603), prompt(), error(-32603)) },
    unexercised: scripted(serves("http-401"), error(-32000), prompt(), error(-32603, "Stopped")),
  },
  "turn/plan": {
    passes: scripted(
      modelRound([], { say: "", calls: [{ id: "c1", kind: "plan", name: "todo", input: "{}", plan: [] }] }),
      PLAN,
      modelRound([]),
      stop(),
    ),
    fails: { plan: scripted(serves("tools", { calls: ["plan"] }), chunk(), stop()) },
    unexercised: PLAIN,
  },
  "turn/plan-update": {
    passes: planned(markdown("/plan.md")),
    fails: { plan: planned(PLAN), "path = error": planned(markdown("file:///plan.md")) },
    unexercised: [OPEN, PLAN],
  },
  "cancel/stop-reason": {
    passes: CANCELLED,
    fails: {
      "mid-stream": [STOPPED, stop()],
      permission: [OPEN, prompt(), t.permission(), cancel("permission"), error(-32603)],
      tool: [OPEN, prompt(), cancel("tool"), t.timeout()],
    },
    unexercised: [OPEN, prompt(), chunk(), cancel(), stop()],
  },
  "cancel/latency": {
    passes: CANCELLED,
    fails: { "mid-stream": [STOPPED, t.wait(1200), stop("cancelled")] },
    unexercised: [STOPPED, t.wait(1200), stop("cancelled"), { event: "stall", ms: 900 }],
  },
  "cancel/late-update": {
    passes: [CANCELLED, QUIET],
    fails: { "mid-stream": [CANCELLED, chunk()] },
    unexercised: CANCELLED,
  },
  "cancel/model-request-aborted": {
    passes: CANCELLED,
    fails: { "mid-stream": [OPEN, HELD, cancel(), stop("cancelled"), t.wait(3000), modelEnds()] },
    unexercised: [OPEN, HELD, cancel(), t.wait(3000), modelEnds(), stop()],
  },
  "cancel/tool-process-stopped": {
    passes: [RUNNING, effect("stopped"), stop("cancelled")],
    fails: { tool: [RUNNING, stop("cancelled"), effect("survived")] },
    unexercised: CANCELLED,
  },
  "cancel/no-new-work": {
    passes: CANCELLED,
    fails: {
      "model-request": [RUNNING, serves("text"), stop("cancelled")],
      tool: [RUNNING, stop("cancelled"), effect("present", { name: "next" })],
    },
    unexercised: [OPEN, script(true), prompt(), cancel("immediate"), serves("text"), stop("cancelled")],
  },
  "cancel/next-turn": {
    passes: [CANCELLED, TURN],
    fails: {
      "next-prompt": [CANCELLED, prompt(), error(-32002)],
      "next-prompt = error": [CANCELLED, prompt(), t.timeout()],
    },
    unexercised: [OPEN, prompt(), chunk(), cancel(), stop("cancelled"), prompt(), error(-32603, "fetch failed")],
  },
  "cancel/idle": {
    passes: [PLAIN, cancel(), TURN],
    fails: { idle: [PLAIN, cancel(), prompt(), stop("cancelled")] },
    unexercised: [PLAIN, cancel()],
  },
  "cancel/other-session": {
    passes: [OTHER_CANCELLED, stop()],
    fails: { "other-session": [OTHER_CANCELLED, stop("cancelled")] },
    unexercised: CANCELLED,
  },
});

const intactAfter = (text, ...pieces) =>
  t
    .judge(
      scripted(
        serves("text", { text }),
        pieces.map((piece) => chunk(piece)),
        stop(),
      ),
    )
    .findings.filter(({ rule }) => rule === "turn/text-intact");

test("an answer whose every chunk is sent twice is found, but not one in which the model repeats itself", () => {
  const [start, end] = ["Here is the answer. ", "That is all of it."];
  expect(intactAfter(start + end, start, start, end, end)).toMatchObject([{ subject: "twice" }]);
  expect(intactAfter(start + start + end, start, start, end)).toEqual([]);
  expect(intactAfter(end, "Still working. ", "Still working. ", end)).toEqual([]);
});

test("a secret of which a saved trace keeps the start on one side only is no lost text", () => {
  const said = "The answer is in key-[redacted] and that is all of it.";
  expect(intactAfter(said, "The answer is in [redacted]", " and that is all of it.")).toEqual([]);
  expect(intactAfter(said, "The answer is in [redacted]")).toMatchObject([{ subject: "lost" }]);
});

test("an agent that shows none of the answer is told to send it", () => {
  const thinking = t.update("agent_thought_chunk", { content: { type: "text", text: "Hello" } });
  const { findings } = t.judge(scripted(serves("text"), thinking, stop()));
  expect(findings.find(({ rule }) => rule === "turn/text-intact").fix).toContain("agent_message_chunk");
});

test.each([PLAN, markdown("plan.md")])(
  "a fault of plans is said not to concern Desktop, unless it was recorded",
  (step) => {
    const messageIn = (header) =>
      t.judge(planned(step), header).findings.find(({ rule }) => rule === "turn/plan-update").message;
    expect(messageIn(t.SCENARIO)).toContain("only other clients than Desktop");
    expect(messageIn(undefined)).not.toContain("Desktop");
  },
);

test("a turn may be empty if its model said nothing", () => {
  const withAnswer = (text) => t.faultsOf(t.judge([OPEN, t.script(), prompt(), t.serves("text", { text }), stop()]));
  expect([withAnswer(" "), withAnswer("Hello")]).toEqual([[], ["turn/empty"]]);
});
