// A judgement as the page shows it: findings before and since the last Reload, and what to make of each turn's end.
import type { Judgement } from "../../features/workbench/live-judge.js";
import { causesOf } from "../../judge/engine/causes.js";
import type { Policy } from "../../judge/engine/policy.js";
import type { RuleInfo } from "../../judge/engine/rule.js";
import type { Cancellation } from "../../judge/results.js";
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
  /** How many turns earlier builds had. */
  turnsBefore: number;
}

export type JudgedBuild = Pick<Judged, "findings" | "turns">;

const TURNS_SHOWN = 200;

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
  { rules, turnsBefore }: JudgedTerms,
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
      number: turnsBefore + turns.length - length + index + 1,
      event: isLeft ? at.event : event,
      ending: isOpen ? "no answer yet" : endingOf(turn),
      tone: isLeft || isRight === undefined ? "dim" : isRight ? "pass" : "fail",
      why: isOpen ? "Stop has been sent." : isLeft ? "Not judged: the agent was ended before it answered." : words,
      times: cancel ? timesOf(cancel, turn) : [],
      findings: cite.map(({ id }) => id),
    };
  });
}

export function judgedBuildOf(judgement: Judgement, terms: JudgedTerms): JudgedBuild {
  const { byRule } = judgement.result;
  const all = byRule.flatMap((found) => found.findings);
  const logs = [{ occurrences: byRule.flatMap(({ occurrences = [] }) => occurrences), redactor: terms.redactor }];
  const findings = shownFindings(
    { findings: all, causes: causesOf(all) },
    () => ({ conversation: 0 }),
    terms.policy,
    logs,
  );
  return { findings, turns: turnsOf(judgement, findings, terms) };
}

/** Of a fault that several earlier builds had, the latest sighting is kept. */
export function judgedOf(builds: JudgedBuild[]): Judged {
  const { findings = [], turns = [] } = builds.at(-1) ?? {};
  const before = builds.slice(0, -1);
  const idIn = (build: number, id: string): string => `build-${build}-${id}`;
  const earlier = before.flatMap((own, build) =>
    own.findings.map((finding): [string, ShownFinding] => [
      `${finding.rule} ${finding.subject}`,
      {
        ...finding,
        id: idIn(build, finding.id),
        cause: { ...finding.cause, place: finding.cause.place * builds.length + build },
      },
    ]),
  );
  const earlierTurns = before.flatMap((own, build) =>
    own.turns.map((turn) => ({ ...turn, isEarlier: true, findings: turn.findings.map((id) => idIn(build, id)) })),
  );
  return {
    hasReloaded: before.length > 0,
    findings,
    earlier: [...new Map(earlier).values()],
    turns: [...earlierTurns, ...turns].slice(-TURNS_SHOWN),
  };
}
