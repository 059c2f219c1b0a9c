// The notation of traces.ts, for what passes through an agent under the scripted model.
import * as t from "./traces.js";

export const mark = (number) => `acp-check-canary-${String(number).padStart(8, "0")}`;

export const text = (...marks) => ({ kind: "text", length: 40, marks });
export const user = (...parts) => ({ role: "user", parts });
export const assistant = (...parts) => ({ role: "assistant", parts });
export const result = (id, tail, more = {}) => ({
  role: "tool",
  parts: [{ kind: "result", id, length: tail.length, tail, marks: tail.match(/acp-check\S+/g) ?? [], ...more }],
});

const TOOLS = [{ name: "shell" }];

/** A whole request and its reply. `outline` and `reply` add to those; the prompt is taken to be in the last user message. */
export function modelRound(messages, { say = "Hello", calls = [], outline = {}, reply = {}, ...more } = {}) {
  const promptAt = Math.max(
    0,
    messages.findLastIndex(({ role }) => role === "user"),
  );
  return t.serves(calls.length > 0 ? "tools" : "text", {
    text: say,
    calls: calls.length > 0 ? calls.map(({ kind }) => kind) : undefined,
    outline: { model: "small", tools: TOOLS, messages, promptAt, ...outline },
    reply: { id: "r", calls, tokens: { input: 200, output: 10 }, ...reply },
    ...more,
  });
}

export const typed = (words, blocks = [], session = t.S) => [
  t.script(false, session),
  t.request("session/prompt", { ...session, prompt: [{ type: "text", text: words }, ...blocks] }),
];

/** Turn `n` has the prompt `mark(n)` and the answer `mark(n + 100)`. */
export const asked = (n) => user(text(mark(n)));
export const answered = (n) => assistant(text(mark(n + 100)));
export function chat(n, history = [], { session = t.S, sends = [], ...round } = {}) {
  return [
    typed(mark(n), [], session),
    modelRound([...history, asked(n)], { say: mark(n + 100), ...round }),
    t.chunk(mark(n + 100), session),
    sends,
    t.stop(),
  ];
}

export const shell = (n) => ({ id: `c${n}`, kind: "shell", name: "shell", input: `{"command":"run job-${n}"}` });
export const outputOf = (n) => `acp-check-canary-output-of-job-${String(n).padStart(8, "0")}`;
export const content = (words) => [{ type: "content", content: { type: "text", text: words } }];

/** A call as the client sees it, from its announcement to its last status. */
export const shown = (id, status = "completed", fields = {}) => [
  t.toolCall({ toolCallId: id }),
  t.toolUpdate({ toolCallId: id, status, ...fields }),
];

/** A turn of one round of tools. `effects` gives each watched name its facts before the turn, and its state and facts after. */
export function toolTurn({ calls, client = [], told, effects = {}, ends = t.stop() }) {
  const entries = Object.entries(effects);
  return [
    typed(mark(1)),
    entries.map(([name, [before]]) => t.effect("expected", { name, ...before })),
    modelRound([asked(1)], { say: "", calls }),
    client,
    told ? [modelRound([asked(1), assistant(), ...told]), t.chunk()] : [],
    ends,
    entries.map(([name, [, state, after]]) => t.effect(state, { name, ...after })),
  ];
}

/** One command that ran well, with any part of that changed. */
export const ran = (changes = {}, after = {}, before = {}) =>
  toolTurn({
    calls: [shell(1)],
    client: shown("c1", "completed", { content: content(outputOf(1)) }),
    told: [result("c1", outputOf(1))],
    effects: { "job-1": [before, "present", { output: outputOf(1), ...after }] },
    ...changes,
  });

/** Two commands at once. */
export const ranBoth = (changes = {}) =>
  toolTurn({
    calls: [shell(1), shell(2)],
    client: [1, 2].map((n) => shown(`c${n}`, "completed", { content: content(outputOf(n)) })),
    told: [2, 1].map((n) => result(`c${n}`, outputOf(n))),
    effects: Object.fromEntries([1, 2].map((n) => [`job-${n}`, [{}, "present", { output: outputOf(n) }]])),
    ...changes,
  });

export const restarted = (method, agentCapabilities, { params = {}, replay = [], answer = {} } = {}) => [
  t.greeted({ agentCapabilities }),
  t.request(method, { ...t.NEW, ...t.S, ...params }),
  replay,
  t.ok(answer),
];

/** The same steps, in the scenario's second process. */
export const inSecondProcess = (...steps) =>
  steps
    .flat(Number.POSITIVE_INFINITY)
    .map((step) => (state) => ({ ...(typeof step === "function" ? step(state) : step), process: 2 }));
