import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import type { ObservedSession, WorkState } from "../../session/types.js";
import { show } from "../../support/text.js";

const STATES_KEPT = 20;

/** The states of a child that came in one place, and not yet in the other. */
interface Copies {
  last?: string;
  unmatched: WorkState[];
}

export default defineRule({
  id: "subagent/mirror",
  severity: "warning",
  protocolVersion: 2,
  summary: "Each state of a subagent is also sent on its parent, before the next one",
  harm: "The parent's view shows a subagent in a state that it has left.",
  rank: "misleading",
  fix: "With each state_update of a child, send a subagent_update with the same state on its parent.",
  source: specV2("subagents"),
  keyword: "SHOULD",
  unexercised: "no live state of a subagent could be matched with its copy on the parent",
  create({ report, pass }) {
    const copies = new Map<ObservedSession, Record<"own" | "mirror", Copies>>();
    const missing = ([first]: WorkState[]): void => {
      if (first)
        report({
          subject: "missing",
          message: `A subagent's state ${show(first.state)} was not mirrored on its parent.`,
          evidence: [first.at],
        });
    };
    return {
      state({ session, work, isMirror }) {
        // A replay may hold the mirror's history, but none of the child's own.
        const restore = session.child?.root.restore;
        if (!session.child || (restore && !restore.request.ending)) {
          copies.delete(session);
          return;
        }
        const both = copies.get(session) ?? { own: { unmatched: [] }, mirror: { unmatched: [] } };
        copies.set(session, both);
        const [side, other] = isMirror ? [both.mirror, both.own] : [both.own, both.mirror];
        if (side.last === work.state) return;
        side.last = work.state;
        const index = other.unmatched.findLastIndex(({ state }) => state === work.state);
        if (index < 0) {
          if (side.unmatched.length < STATES_KEPT && other.last !== work.state) side.unmatched.push(work);
          return;
        }
        const skipped = other.unmatched.splice(0, index + 1).slice(0, -1);
        if (isMirror) missing(skipped);
        const [next] = other.unmatched;
        if (!next) pass();
        else
          report({
            subject: "order",
            severity: "error",
            keyword: "MUST",
            message: `The second copy of a subagent's state ${show(work.state)} came after its next state, so a client goes back a step.`,
            evidence: [next.at, work.at],
          });
      },
      end() {
        for (const [{ child }, { own }] of copies) {
          const last = child?.root.lastTurn;
          // Where the trace breaks off, the copy may have been next.
          const heardUntil = (last?.ending === "abandoned" ? last.previous : last)?.endedAt?.event ?? 0;
          missing(own.unmatched.filter(({ at }) => at.event < heardUntil));
        }
      },
    };
  },
});
