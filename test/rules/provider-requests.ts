// Makes traces out of request bodies, by way of the readers, and judges them by the provider's rules.
import { describe, expect, test } from "vitest";
import { DIALECTS } from "../../src/model/dialects/index.js";
import { outlineOf } from "../../src/model/outline.js";
import { StoredReplies } from "../../src/model/stored-replies.js";
import { providerRules } from "../../src/rules/provider/index.js";
import { judgeWith, OPEN, prompt, script, serves, stop } from "../support/traces.js";

export const THOUGHT = "Let me see, acp-check-canary-0123abcd.";
export const SIGNATURE = "c2ln+/bmVk";
export const SCHEMA = { type: "object", properties: { cmd: { type: "string" } } };

/** What the model answers to the first request of a trace. It answers the others with text. */
const FIRST_REPLY = {
  id: "r1",
  reasoning: [THOUGHT],
  signature: SIGNATURE,
  calls: [{ id: "a", name: "sh", input: {} }],
};

/** Gives a function that makes the events of one request after another. */
export function requestsIn(dialect, usualPath = "/") {
  const { read } = DIALECTS.find(({ name }) => name === dialect);
  const stored = new StoredReplies();
  let count = 0;
  return ({ path = usualPath, ending = "done", ...body }, more = {}) => {
    const request = read(body, path, stored);
    const reply = count++ === 0 ? FIRST_REPLY : { id: `r${count}`, reasoning: [], signature: `s${count}`, calls: [] };
    if (request.stores) stored.remember(request, { ...reply, tokens: ["Yes"], ending });
    const served = { ...reply, reasoning: reply.reasoning[0] };
    const facts = JSON.parse(JSON.stringify({ outline: outlineOf(request, 0), reply: served }));
    return serves("text", { dialect, ...facts, ...more });
  };
}

export const judgeRequests = judgeWith(providerRules);
export const inTurn = (...steps) => [script(), prompt(), steps, stop()];

/** The first case of each rule, for the examples that `explain` shows. */
export const REQUEST_CASES = new Map();

/**
 * A case is a request, which follows `first` in its trace, or a list of all the requests. Those in `breaks` are under
 * the one finding that they give, as `rule subject` or `rule subject severity`.
 */
export function testDialect(dialect, { path, first, passes, breaks, legal }) {
  const judged = (sent) => {
    const ask = requestsIn(dialect, path);
    return judgeRequests([OPEN, inTurn((Array.isArray(sent) ? sent : [first, sent]).map((body) => ask(body)))]);
  };
  for (const [found, byName] of Object.entries(breaks)) {
    const [id, [wrong]] = [`model/${found.split(" ")[0]}`, Object.values(byName)];
    if (!REQUEST_CASES.has(id)) REQUEST_CASES.set(id, { dialect, wrong, right: passes.request, judged });
  }
  describe(dialect, () => {
    test("a correct history passes the rules that the dialect has", () => {
      const { rules, findings } = judged(passes.request);
      expect(findings).toEqual([]);
      expect(Object.fromEntries(rules.map(({ id, outcome }) => [id, outcome]))).toEqual(
        Object.fromEntries(
          providerRules.map(({ id }) => [id, passes.except?.includes(id.split("/")[1]) ? "not-applicable" : "passed"]),
        ),
      );
    });
    test("a first prompt without tools passes nothing", () => {
      const outcomes = judged([first]).rules.map(({ outcome }) => outcome);
      expect(outcomes.filter((outcome) => outcome === "not-exercised")).toHaveLength(4 - (passes.except?.length ?? 0));
    });
    const cases = Object.entries(breaks).flatMap(([found, byName]) =>
      Object.entries(byName).map(([name, sent]) => [found, name, sent]),
    );
    test.each(cases)("%s: %s", (found, _, sent) => {
      const [slug, subject, severity] = found.split(" ");
      const rule = providerRules.find(({ id }) => id === `model/${slug}`);
      const { findings } = judged(sent);
      expect(findings).toMatchObject([{ rule: rule.id, subject, severity: severity ?? rule.severity }]);
      expect(`${findings[0].message} ${findings[0].fix}`).not.toMatch(/undefined|NaN|\[object/);
    });
    test.each(Object.entries(legal))("legal: %s", (_, sent) => expect(judged(sent).findings).toEqual([]));
  });
}
