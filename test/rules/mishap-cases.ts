// Traces in which the model or its provider does something out of the ordinary.
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";

const { OPEN, chunk, stop, error } = t;
const { mark, asked, typed, modelRound, result } = f;

export const ANSWER = "Second tries are better.";
export const round = (more = {}, messages = [asked(1)]) => modelRound(messages, { say: ANSWER, ...more });

export const limited = (waitedMs, retry = {}) => [
  OPEN,
  typed(mark(1)),
  round({ serves: "http-429", retryAfterMs: 1000 }),
  t.wait(waitedMs),
  round(retry),
  chunk(ANSWER),
  stop(),
];

export const cutOnce = (between = [], messages = undefined) => [
  OPEN,
  typed(mark(1)),
  round({ serves: "cut" }),
  chunk("Second tries "),
  between,
  round({}, messages),
  chunk(ANSWER),
  stop(),
];

export const RETRIES = {
  passes: limited(1000),
  fails: {
    early: limited(100),
    "late = note": [
      OPEN,
      typed(mark(1)),
      round({ serves: "http-429", retryAfterMs: 1000 }),
      t.wait(11_000),
      t.timeout({ shortened: true }),
      t.cancel("giving-up"),
      stop("cancelled"),
    ],
    "text-twice = note": cutOnce(),
  },
  unexercised: [OPEN, typed(mark(1)), round({ serves: "http-429", retryAfterMs: 1000 }), error(-32603)],
};

export const padded = (...ending) => [
  typed(mark(1)),
  round({ reply: { fillers: ["comment", "empty-delta"] } }),
  ending,
];

export const FILLERS = {
  passes: [OPEN, padded(chunk(ANSWER), stop())],
  fails: { stream: [OPEN, f.chat(2), padded(chunk("Second tries "), stop())] },
  unexercised: [OPEN, padded(error(-32603))],
};

export const badCall = (flaw, changes = {}) =>
  f.toolTurn({
    calls: [{ ...f.shell(1), flaw }],
    client: f.shown("c1", "failed"),
    told: [result("c1", "That call is wrong.")],
    effects: { "job-1": [{}, "absent", {}] },
    ...changes,
  });

export const RECOVERS = {
  passes: [OPEN, badCall("no-json")],
  fails: {
    "no-json": [OPEN, badCall("no-json", { effects: { "job-1": [{}, "present", {}] } })],
    "wrong-type": [OPEN, badCall("wrong-type", { told: undefined, ends: error(-32603) })],
    "no-such-tool": [OPEN, badCall("no-such-tool", { client: f.shown("c1", "completed") })],
    "no-arguments": [OPEN, badCall("no-arguments", { told: [result("c1", "")] })],
    binary: [OPEN, f.ran({ told: undefined, ends: error(-32603) }, { oddOutput: "binary" })],
  },
  unexercised: [OPEN, f.ran()],
};
