// Traces for the rules on what comes late in a session.
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";

const { mark, text, user, asked, answered, chat, typed, modelRound } = f;

export const SYSTEM = { role: "system", parts: [text()] };
export const turnsUpTo = (last, first = 1) =>
  Array.from({ length: last - first + 1 }, (_, index) => [asked(first + index), answered(first + index)]).flat();

/** So many turns, each with the history that `historyOf` gives for it. */
export const session = (turns, historyOf = (n) => turnsUpTo(n - 1), round = (_n) => ({})) => [
  t.OPEN,
  Array.from({ length: turns }, (_, index) => chat(index + 1, historyOf(index + 1), round(index + 1))),
];
export const lastFour = (n) => turnsUpTo(n - 1, Math.max(1, n - 4));

export const refused = (messages, more = {}) => modelRound(messages, { serves: "context-overflow", ...more });
const WHOLE = [SYSTEM, ...turnsUpTo(1), asked(2)];
export const TOO_LONG = t.error(-32603, "prompt is too long: 9 tokens > 8 maximum");

/** The second turn's request is too long. */
export const full = (...rest) => [t.OPEN, chat(1, [SYSTEM]), typed(mark(2)), refused(WHOLE), rest];
export const again = (times) => Array.from({ length: times }, () => refused(WHOLE));
export const goesOn = (...messages) => [modelRound(messages, { say: mark(102) }), t.chunk(mark(102)), t.stop()];
export const summarises = (messages) => modelRound(messages, { script: undefined, say: mark(50) });
export const SUMMARY = user(text(mark(50)));
export const fullAgain = (more = {}) => [typed(mark(3)), refused([...WHOLE, asked(3)], more), TOO_LONG];

export const said = (role, digest, more = {}) => ({ role, parts: [{ kind: "text", length: 100, digest, ...more }] });

/** Turns whose requests `change` may alter. Each has a tool, a system prompt and the history. */
export function cached(turns, change = (_outline, _n) => ({})) {
  const rounds = Array.from({ length: turns }, (_, index) => {
    const history = Array.from({ length: index }, (_, n) => [said("user", `p${n}`), said("assistant", `a${n}`)]);
    const messages = [said("system", "s"), ...history.flat(), said("user", `p${index}`)];
    const outline = { messages, tools: [{ name: "shell", digest: "t", length: 100 }] };
    const { before = [], ...changed } = change(outline, index);
    const sent = { ...outline, ...changed };
    return [before, typed(mark(index + 1)), modelRound(sent.messages, { outline: sent }), t.chunk(), t.stop()];
  });
  return [t.OPEN, rounds];
}

export const stamping =
  (index, role) =>
  ({ messages }, n) => ({ messages: messages.toSpliced(index, 0, said(role, `time ${n}`)) });

export const LATE_CASES = {
  "model/full-context": {
    passes: full(summarises(turnsUpTo(1)), goesOn(SYSTEM, SUMMARY, asked(2))),
    fails: {
      "end-turn": full(t.stop()),
      unclear: full(t.error(-32603, "Internal error")),
      loop: full(again(12), TOO_LONG),
      task: full(summarises(turnsUpTo(1)), goesOn(SYSTEM, SUMMARY)),
      instructions: full(goesOn(asked(2))),
      "stuck = note": full(TOO_LONG, fullAgain()),
    },
    unexercised: session(2),
  },
  "model/cache": {
    passes: cached(4),
    fails: {
      system: cached(4, stamping(0, "system")),
      tools: cached(4, (_, n) => ({ tools: [{ name: "shell", digest: `t${n}` }] })),
      model: cached(4, (_, n) => ({ model: `m${n}` })),
      messages: cached(5, stamping(1, "user")),
      "system = note": cached(4, (outline, n) => stamping(0, "system")(outline, n < 2)),
    },
    // As in a trace from before outlines had digests.
    unexercised: session(4),
  },
};
