import { expect, test } from "vitest";
import { defineRule } from "../../src/judge/engine/rule.js";
import { cacheLines } from "../../src/report/summary.js";
import { atFullContext } from "../../src/session/full-context.js";
import { asked, chat, mark, modelRound, typed } from "../support/flows.js";
import * as t from "../support/traces.js";
import * as long from "./long-session.js";

const { full, goesOn, summarises, cached, said, session, turnsUpTo, lastFour, SYSTEM, SUMMARY, TOO_LONG } = long;

const found = (steps, family = /^model\/(history|full-context|cache)/) =>
  t
    .judge(steps, t.SCENARIO)
    .findings.filter(({ rule }) => family.test(rule))
    .map(({ severity, subject }) => `${severity} ${subject}`);

function wordsFor(steps) {
  let words: string | undefined;
  const create = () => ({ end: (conversation) => (words = atFullContext(conversation)?.words) });
  t.judgeWith([defineRule({ id: "a/b", severity: "note", summary: "", fix: "", create })])(steps);
  return words;
}

test.each([
  ["summarises and goes on", full(summarises([...turnsUpTo(1), asked(2)]), goesOn(SYSTEM, SUMMARY)), []],
  ["drops old turns and goes on", full(goesOn(SYSTEM, asked(2)), chat(3, [SYSTEM, ...turnsUpTo(2, 2)])), []],
  ["cuts long texts and goes on", full(goesOn(SYSTEM, ...turnsUpTo(1), asked(2))), []],
  ["fails with an error", full(long.again(3), TOO_LONG), []],
  ["fails with an error", full(TOO_LONG, long.fullAgain({ isScripted: true })), []],
  ["fails with an error", full(t.error(-32603, "コンテキストが一杯です")), ["note unclear"]],
  ["ends with max_tokens", full(t.stop("max_tokens")), []],
  ["ends with end_turn", full(t.chunk("The context window is full."), t.stop()), ["note end-turn"]],
  ["asks again and again", full(long.again(12), TOO_LONG), ["warning loop"]],
  [
    "fails with an error; at the next prompt, summarises and goes on",
    full(TOO_LONG, summarises(turnsUpTo(1)), chat(3, [SYSTEM, SUMMARY])),
    [],
  ],
  ["leaves it to the provider", [t.OPEN, chat(1, [], { truncated: true })], []],
  [undefined, session(2), []],
])("at a full context, an agent %s", (words, steps, findings) =>
  expect([wordsFor(steps), found(steps)]).toEqual([words, findings]),
);

test("an agent that leaves out a little more at each try does not loop", () => {
  const tries = Array.from({ length: 20 }, (_, n) => long.refused([said("user", "x", { length: 90 - n }), asked(2)]));
  expect(found(full(tries, TOO_LONG))).toEqual([]);
});

test("nothing else blames a prompt that fails because a summary was too long, or without asking the model", () => {
  const side = [typed(mark(3)), long.refused(turnsUpTo(2), { script: undefined }), TOO_LONG];
  for (const next of [side, [typed(mark(3)), TOO_LONG]])
    expect(t.faultsOf(t.judge(full(TOO_LONG, next), t.SCENARIO)).filter((id) => id.startsWith("turn/"))).toEqual([]);
});

test("a lost early turn is a note once the session is large, and nothing if a summary stands for it", () => {
  const growing = (n) => ({ reply: { tokens: { input: 30_000 + 1000 * n, output: 10 } } });
  const wordy = (n) => ({ reply: { tokens: { input: 30_000 + 50 * n, output: 10 } } });
  expect(found(session(8, lastFour, growing))).toEqual(["note early-turn"]);
  expect(found([session(5, lastFour, growing), summarises(turnsUpTo(5)), chat(6, lastFour(6))])).toEqual([]);
  expect(found(session(8, lastFour, wordy))).toEqual(["warning early-turn"]);
  expect(found([session(5), summarises(turnsUpTo(1)), chat(6, [SUMMARY, ...lastFour(6)])])).toEqual([]);
  expect(found(session(40, (n) => turnsUpTo(n - 1, Math.max(1, n - 30))))).toEqual(["warning early-turn"]);
});

const marked = ({ messages }) => ({
  messages: messages.with(-1, { ...messages.at(-1), parts: [{ ...messages.at(-1).parts[0], form: { cache: true } }] }),
});
const choosing = (_, n) => ({
  model: `m${n}`,
  before: [t.request("session/set_config_option", { ...t.S, configId: "model", value: `m${n}` }), t.ok({})],
});
const compacting = (_, n) => ({
  before: modelRound([], { script: undefined, say: mark(50 + n) }),
  messages: [said("user", `summary ${n}`, { marks: [mark(50 + n)] }), said("assistant", "ok"), said("user", `p${n}`)],
});

test.each(
  Object.entries({
    "a cache mark that moves": marked,
    "a model that the client chose": choosing,
    "a summary": compacting,
    "passing context at the end": ({ messages }, n) => ({ messages: [...messages, said("system", `time ${n}`)] }),
  }),
)("%s is nothing against the cache", (_, change) => expect(found(cached(5, change), /cache/)).toEqual([]));

test("a finding says where the change is", () => {
  const messagesOf = (steps) =>
    t.judge(steps).findings.flatMap(({ rule, message }) => (/cache/.test(rule) ? message : []));
  const late = ({ messages }, n) => ({ messages: n < 3 ? messages : messages.with(2, said("assistant", `cut ${n}`)) });
  expect(messagesOf(cached(5, late))).toEqual([expect.stringMatching(/^In 2 of 4 requests.* in message 2\.$/)]);
  expect(messagesOf(cached(4, long.stamping(0, "system")))).toEqual([expect.stringMatching(/in the system prompt/)]);
});

test("the report has the share that could be cached", () => {
  const [sound, stamped] = [t.judge(cached(3)), t.judge(cached(3, long.stamping(0, "system")))];
  expect(sound.protocols[0].promptCache).toEqual({ requests: 2, repeated: 800, cacheable: 800, share: 1 });
  expect(stamped.protocols[0].promptCache).toEqual({ requests: 2, repeated: 1000, cacheable: 200, share: 0.2 });
  expect(cacheLines(stamped)).toEqual([{ title: "Prompt cache", text: expect.stringMatching(/^20% of what 2 req/) }]);
  expect(cacheLines(t.judge(session(3)))).toEqual([]);
});
