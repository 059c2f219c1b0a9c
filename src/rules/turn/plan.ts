import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { planEntriesIn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { permissionWithheld, succeeded } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { outputOf } from "../explanations.js";

const PLANS_KEPT = 50;

interface Entry {
  text: string;
  status?: string;
}

const inWords = (entries: Entry[]): string =>
  entries.map(({ text, status }) => `${show(text, 40)}${status ? ` ${status}` : ""}`).join(", ") || "no entries";

/** The first state of the model's plan that the client never got whole. */
function faultOf({ modelCalls }: Turn, sent: { entries: Entry[]; at: Excerpt }[]): Violation | undefined {
  for (const { reply, at, followUp } of modelCalls) {
    const state = followUp && reply?.calls.findLast(({ plan }) => plan)?.plan;
    if (!state) continue;
    const later = sent.filter((plan) => plan.at.event > at.event);
    const holding = (isSame: (due: Entry, got: Entry) => boolean): typeof sent =>
      later.filter(
        ({ entries }) =>
          entries.length === state.length &&
          state.every((due) => entries.some((got) => got.text.includes(due.text) && isSame(due, got))),
      );
    // A plan that is all done may be taken away.
    const isCleared =
      state.every(({ status }) => status === "completed") && later.some(({ entries }) => entries.length === 0);
    if (isCleared || holding((due, got) => !due.status || due.status === got.status).length > 0) continue;
    const got = later[0]?.at.event !== undefined && later[0].at.event < followUp.at.event ? later[0] : undefined;
    return {
      subject: got && holding(() => true).includes(got) ? "status" : "entries",
      message: `The model's plan became ${inWords(state)}, but the client got ${got ? inWords(got.entries) : "no update for that"}.`,
      fix: "Send the whole plan each time it changes, with each status as pending, in_progress or completed. A plan update replaces the one before.",
      evidence: [at, got?.at, followUp.at],
    };
  }
  return undefined;
}

export default defineRule({
  id: "turn/plan",
  severity: "warning",
  summary: "Each state of a plan that the model makes reaches the client, whole, as a plan",
  harm: "The user does not see the agent's plan, or how far it has got.",
  rank: "misleading",
  fix: "When the model calls your plan or to-do tool, send its entries as a `plan` update.",
  inV2: { fix: 'When the model calls your plan or to-do tool, send its entries in a plan_update of type "items".' },
  source: spec("agent-plan"),
  keyword: "SHOULD",
  needsModel: true,
  unexercised: "no plan that the scripted model made could be compared with what was sent",
  create({ report, pass, here }) {
    /** A turn has no list if its plans were too many, or of a kind that cannot be compared. */
    const sent = new Map<Turn, { entries: Entry[]; at: Excerpt }[] | undefined>();
    return {
      update({ turn, kind, body }) {
        if (!turn?.script || (kind !== "plan" && kind !== "plan_update")) return;
        const [plans, entries] = [sent.has(turn) ? sent.get(turn) : [], planEntriesIn(kind, body)];
        sent.set(turn, plans && entries && plans.length < PLANS_KEPT ? [...plans, { entries, at: here() }] : undefined);
      },
      turn(turn) {
        const call = turn.modelCalls.find(({ calls }) => calls?.includes("plan"));
        const wentThrough =
          !permissionWithheld(turn) && turn.toolCalls.every(({ status }) => status !== "failed") && succeeded(turn);
        const plans = sent.get(turn);
        if (sent.has(turn)) {
          if (!wentThrough || !plans) return;
          const fault = faultOf(turn, plans);
          if (fault) report({ ...fault, cause: outputOf(turn) });
          else if (call?.followUp) pass();
        } else if (call && wentThrough)
          report({
            subject: "plan",
            message: "The model made a plan, but no plan update was sent.",
            evidence: [call.at, turn.endedAt],
            cause: outputOf(turn),
          });
      },
    };
  },
});
