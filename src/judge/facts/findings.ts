// A warning or a note fails no run, so a snapshot holds those still that every run shows.
import { ranFreely } from "../../session/turn-facts.js";
import type { Conversation, Excerpt } from "../../session/types.js";
import type { RuleFindings } from "../engine/explain.js";
import type { Rule } from "../engine/rule.js";
import { turnBy } from "../engine/same-turn.js";
import type { Member } from "../snapshot/facts.js";
import { keepsAsking } from "./retries.js";

export function steadyFindingsIn(byRule: RuleFindings[], { turns, handoverAt, connections }: Conversation): Member[] {
  const isSteady = ({ event }: { event: number }): boolean => {
    const turn = turnBy(turns, event);
    return (
      event < (handoverAt?.event ?? Infinity) &&
      (!turn || (ranFreely(turn) && turn.ending !== "abandoned" && !keepsAsking(turn)))
    );
  };
  // How a process leaves is no race, though it cuts a turn short.
  const isOfLeaving = (evidence: Excerpt[]): boolean =>
    !handoverAt && connections.some(({ stdinClosedAt }) => stdinClosedAt && evidence[0]?.event === stdinClosedAt.event);
  return byRule
    .filter(({ rule }) => !(rule as Rule).isIntermittent && !(rule as Rule).isUsers)
    .flatMap(({ findings, occurrences = [] }) => [...findings, ...occurrences])
    .filter(({ severity, evidence }) => severity !== "error" && (evidence.every(isSteady) || isOfLeaving(evidence)))
    .flatMap(({ rule, subject, evidence }) =>
      evidence.slice(-1).map((at) => ({ path: ["findings", rule], member: subject, at })),
    );
}
