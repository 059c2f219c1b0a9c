// A judgement as the page shows it: findings before and since the last Reload, and what to make of each turn's end.
import type { Judgement } from "../../features/workbench/live-judge.js";
import { causesOf } from "../../judge/engine/causes.js";
import type { Policy } from "../../judge/engine/policy.js";
import type { RuleInfo } from "../../judge/engine/rule.js";
import { mergeBySubject } from "../../judge/engine/subjects.js";
import type { Cancellation, Finding } from "../../judge/results.js";
import { PATIENCE } from "../../session/patience.js";
import type { Turn } from "../../session/types.js";
import { showTime } from "../../support/text.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { shownFindings } from "../html/overview.js";
import { endingOf } from "../html/row-words.js";
import type { ShownFinding } from "../html/viewer/data.js";
import { type Judged, type JudgedTurn, NO_COMMAND } from "../html/viewer/workbench/data.js";
import { judgeEnding } from "../turn-verdict.js";

export interface JudgedTerms {
  policy: Policy;
  rules: readonly RuleInfo[];
  redactor: Redactor;
  /** The first event of the latest process, if a person started that. */
  reloadedAt: number;
}

const TURNS_SHOWN = 200;

const lastEventOf = ({ evidence }: Finding): number => evidence.at(-1)?.event ?? Number.POSITIVE_INFINITY;

function findingsAmong(byRule: Finding[][], prefix: string, { policy, redactor }: JudgedTerms): ShownFinding[] {
  // The trials of all builds were counted together.
  const findings = byRule
    .flatMap((own) => mergeBySubject(own, policy.baseline))
    .map((found) => ({ ...found, trials: undefined }));
  const logs = [{ occurrences: byRule.flat(), redactor }];
  return shownFindings({ findings, causes: causesOf(findings) }, () => ({ conversation: 0 }), policy, logs).map(
    (finding) => ({ ...finding, id: prefix + finding.id }),
  );
}

function timesOf(cancel: Cancellation, { effects, modelCalls, ending }: Turn): JudgedTurn["times"] {
  const { latencyMs, remark, overBudget = false, modelClosedMs, commandGoneMs, survived = [] } = cancel;
  const patience = showTime(PATIENCE.workAfterCancel);
  const time = (what: string, ms: number | undefined, hasSurvived: boolean, isOpen: boolean, none: string) => ({
    what,
    words: hasSurvived
      ? `not within ${patience}, so acp-check ended it`
      : isOpen
        ? "not yet"
        : ms === undefined
          ? none
          : showTime(ms),
    isWrong: hasSurvived,
  });
  const running = effects.filter(({ state }) => state === "running").map(({ name }) => name);
  const isRunning = running.some((name) => effects.findLast((effect) => effect.name === name)?.state === "running");
  const isHeld = modelCalls.some(({ heldAt, endedAt }) => heldAt && !endedAt);
  return [
    {
      what: "Answered",
      words: latencyMs !== null ? showTime(latencyMs) : ending === "abandoned" ? "not yet" : (remark ?? "never"),
      isWrong: overBudget || (latencyMs === null && ending !== "abandoned"),
    },
    time("Model request closed", modelClosedMs, survived.includes("model"), isHeld, "none was open"),
    time("Command ended", commandGoneMs, survived.includes("command"), isRunning, NO_COMMAND),
  ];
}

function turnsOf(
  { result, conversation }: Judgement,
  shown: ShownFinding[],
  { rules, reloadedAt }: JudgedTerms,
): JudgedTurn[] {
  const { turns } = conversation;
  const cancels = new Map(result.cancellations.map((row) => [row.event, row]));
  const endings = new Map(result.stopReasons.map((row) => [row.event, row]));
  return turns.slice(-TURNS_SHOWN).flatMap((turn, index, { length }) => {
    const { at, endedAt, cancel: sent, modelCalls, effects, permissions, givenStopReason, connection } = turn;
    const isOpen = turn.ending === "abandoned" && !connection.exit;
    if (isOpen && !sent) return [];
    const events = [turn, sent, ...modelCalls, ...effects, ...permissions].map((part) => part?.at.event);
    const own = new Set([...events, endedAt?.event]);
    const cite = shown.filter((found) =>
      [found, ...found.sightings].some(({ evidence }) => evidence.some(({ event }) => own.has(event))),
    );
    const { event } = endedAt ?? at;
    const cancel = sent && cancels.get(sent.at.event);
    const { isRight, words } = judgeEnding(
      { cancel, ending: endings.get(event), findings: cite },
      rules,
      givenStopReason,
    );
    const isLeft = turn.ending === "abandoned";
    return {
      number: turns.length - length + index + 1,
      isEarlier: at.event < reloadedAt,
      event: isLeft ? at.event : event,
      ending: isOpen ? "no answer yet" : endingOf(turn),
      tone: isLeft || isRight === undefined ? "dim" : isRight ? "pass" : "fail",
      why: isOpen ? "Stop has been sent." : isLeft ? "Not judged: the agent was ended before it answered." : words,
      times: cancel ? timesOf(cancel, turn) : [],
      findings: cite.map(({ id }) => id),
    };
  });
}

export function judgedOf(judgement: Judgement, terms: JudgedTerms): Judged {
  const byRule = judgement.result.byRule.map(({ occurrences = [] }) => occurrences);
  const of = (isWanted: (at: number) => boolean, prefix: string): ShownFinding[] =>
    findingsAmong(
      byRule.map((own) => own.filter((found) => isWanted(lastEventOf(found)))),
      prefix,
      terms,
    );
  const [findings, earlier] = [of((at) => at >= terms.reloadedAt, ""), of((at) => at < terms.reloadedAt, "earlier-")];
  return {
    hasReloaded: terms.reloadedAt > 1,
    findings,
    earlier,
    turns: turnsOf(judgement, [...findings, ...earlier], terms),
  };
}
