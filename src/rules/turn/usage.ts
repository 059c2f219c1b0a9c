import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession, Turn } from "../../session/types.js";
import type { JsonObject } from "../../support/json.js";
import type { TokenCounts } from "../../trace/outline.js";

const REQUESTS_KEPT = 100;

/** What a figure can be worked out from. `unknown` may be the agent's own estimate, which is legal. */
type Basis = "latest" | "total" | "cached" | "stale" | "unknown";

interface Reading {
  basis: Basis;
  /** It is also the count of an earlier request, whatever else it fits. */
  mayLag: boolean;
  used: number;
  latest: TokenCounts;
  evidence: (Excerpt | undefined)[];
}

const MISTAKES = {
  total: "which is the sum over several requests",
  cached: "which has the cached tokens left out or counted twice",
  stale: "which is the count of an earlier request",
};

const isCountOf = (used: number, served: TokenCounts[]): boolean =>
  served.some(({ input, output }) => used === input || used === input + output);

function basisOf(used: number, served: TokenCounts[], latest: TokenCounts): Basis {
  const fits = (input: number, output: number): boolean => used === input || used === input + output;
  const { input, output, cached = 0, cacheWritten = 0 } = latest;
  if (used >= input && used <= input + output) return "latest";
  const miscounts = [cached, -cached, -cacheWritten, -cached - cacheWritten];
  if (miscounts.some((tokens) => fits(input + tokens, output))) return "cached";
  const sum = { input: 0, output: 0 };
  for (const counts of served.toReversed()) {
    sum.input += counts.input;
    sum.output += counts.output;
    if (fits(sum.input, sum.output) || fits(sum.input, output)) return "total";
  }
  return isCountOf(used, served) ? "stale" : "unknown";
}

export default defineRule({
  id: "turn/usage",
  severity: "warning",
  summary: "usage_update.used follows the latest request, and stays within size",
  harm: "The gauge of how full the context is shows the wrong figure.",
  rank: "misleading",
  fix: "Set `used` to the tokens of the latest request, cached ones included once. It is how full the context is, not what the session has spent.",
  source: spec("prompt-turn#session-usage-updates"),
  unexercised: "no usage_update followed the counts that the scripted model gave",
  fields: ["/params/update/used"],
  create({ report, pass, here }) {
    const served = new Map<ObservedSession, TokenCounts[]>();
    /** The last reading after each request, by session. */
    const readings = new Map<ObservedSession, Map<TokenCounts, Reading>>();
    const lastOfTurn = new Map<Turn, Reading>();
    /** What the client shows. In v2 an update is a patch, which may leave either figure as it was. */
    const shown = new Map<ObservedSession, JsonObject>();
    return {
      modelRequest({ turn, call }) {
        if (turn && call.reply)
          served.set(turn.session, [...(served.get(turn.session) ?? []), call.reply.tokens].slice(-REQUESTS_KEPT));
      },
      update({ kind, body, session, replay }) {
        if (kind !== "usage_update" || !session || !("used" in body || "size" in body)) return;
        const { used, size } = { ...shown.get(session), ...body };
        shown.set(session, { used, size });
        if (replay || typeof used !== "number") return;
        if (typeof size === "number" && used > size)
          report({
            subject: "over-size",
            message: `After a usage_update, used is ${used}, which is more than the size of ${size}.`,
            fix: "Set `size` to the model's context window, and `used` to the tokens of the latest request.",
          });
        if (!("used" in body)) return;
        const { lastTurn } = session;
        const call = lastTurn?.modelCalls.at(-1);
        if (
          !lastTurn ||
          !call?.reply ||
          !call.endedAt ||
          call.hungUp ||
          (call.serves !== "text" && call.serves !== "tools")
        )
          return;
        // An agent need not count a reply that it has stopped reading.
        if (lastTurn.cancel || lastTurn.givingUpAt || lastTurn.disturbedBy) return;
        const latest = call.reply.tokens;
        const reading = {
          basis: basisOf(used, served.get(session) ?? [], latest),
          mayLag: isCountOf(used, served.get(session) ?? []),
          used,
          latest,
          evidence: [call.at, here()],
        };
        readings.set(session, (readings.get(session) ?? new Map()).set(latest, reading));
        if (call.serves === "text") lastOfTurn.set(lastTurn, reading);
      },
      end() {
        const lastOnes = new Set(lastOfTurn.values());
        for (const ofSession of readings.values()) {
          const all = [...ofSession.values()];
          // An estimate may hit one of these figures by chance, but not twice.
          const followsCounts = all.filter(({ basis }) => basis !== "unknown").length >= 2;
          const isChance = (reading: Reading): boolean =>
            all.some(({ basis }) => basis === "unknown") &&
            all.filter(({ basis }) => basis === reading.basis).length < 2;
          for (const reading of followsCounts ? all : []) {
            const { basis, mayLag, used, latest, evidence } = reading;
            if (basis === "latest") pass();
            // Within a turn, an update may still be about the request before.
            else if (basis !== "unknown" && !isChance(reading) && (!mayLag || lastOnes.has(reading)))
              report({
                subject: basis,
                message: `The latest request had ${latest.input} tokens in and ${latest.output} out, but usage_update has used ${used}, ${MISTAKES[basis]}.`,
                evidence,
              });
          }
        }
      },
    };
  },
});
