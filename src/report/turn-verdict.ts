import type { RuleInfo } from "../judge/engine/rule.js";
import { isTrial } from "../judge/measurements.js";
import type { Cancellation, Finding, Report, StopReasonRow } from "../judge/results.js";
import { clip, showTime } from "../support/text.js";

interface TurnEvidence {
  cancel: Cancellation | undefined;
  ending: StopReasonRow | undefined;
  findings: Pick<Finding, "rule" | "subject" | "message">[];
}

/** Says how the one turn of a report ended, and why that is right or wrong. */
export function explainTurn(
  report: Report,
  rules: readonly RuleInfo[],
  stopReason: string | undefined,
  errorCode: number | undefined,
  wanted: { cancel: boolean; modelEnding: boolean },
): string[] {
  const none = Number.isInteger(errorCode) ? `none, but error ${errorCode}` : "none";
  const missed =
    wanted.cancel && !report.cancellations.some(isTrial) ? ["The turn was not running when its cancel was due."] : [];
  return [
    `Stop reason: ${stopReason === undefined ? none : clip(stopReason, 60)}`,
    ...[...missed, judgement(report, rules, stopReason, wanted.modelEnding)].map((line) => `  ${line}`),
  ];
}

/** With no `isRight`, what was seen does not decide it. */
export function judgeEnding(
  { cancel, ending, findings }: TurnEvidence,
  rules: readonly RuleInfo[],
  stopReason: string | undefined,
): { isRight?: boolean; words: string } {
  const right = (why: string) => ({ isRight: true, words: `Right: ${why}` });
  const wrong = (why: string) => ({ isRight: false, words: `Wrong: ${why}` });
  const after = cancel?.remark ?? `${showTime(cancel?.latencyMs ?? 0)} after the cancel`;
  if (cancel?.outcome === "cancelled" && cancel.errorCode)
    return right(`the cancel came before the prompt was inserted, which got error ${cancel.errorCode} ${after}.`);
  if (cancel?.outcome === "cancelled") return right(`the turn was cancelled, and said so ${after}.`);
  if (cancel?.outcome === "raced") return { words: `Not judged: it came ${after}, so the turn may have ended first.` };
  const took = cancel?.latencyMs === undefined ? "" : ` This one ended ${after}.`;
  if (cancel) return wrong(`a cancelled turn must end with "cancelled".${took}`);
  if (ending)
    return (ending.right ? right : wrong)(`the model ${ending.description}, which calls for ${ending.expected}.`);
  const finding = findings.find(({ rule, subject }) =>
    rules.find(({ id }) => id === rule)?.faultsStopReason?.(subject),
  );
  if (finding) return wrong(finding.message);
  if (stopReason === undefined) return { words: "The turn did not end with a stop reason; what follows says why." };
  return { words: "Valid, and nothing that was seen contradicts it." };
}

function judgement(
  { cancellations, stopReasons: [ending], findings }: Report,
  rules: readonly RuleInfo[],
  stopReason: string | undefined,
  endingWanted: boolean,
): string {
  const cancel = cancellations.find(isTrial);
  const { isRight, words } = judgeEnding({ cancel, ending, findings }, rules, stopReason);
  if (isRight !== undefined || (!cancel && stopReason === undefined)) return words;
  if (cancel) return `${words} --scripted-model holds a turn open, and \`acp-check --only cancel\` compares several.`;
  if (endingWanted) return "Not judged: the turn was not seen to get the ending that --model-ends asked for.";
  return `${words} --model-ends shows whether the agent passes on how its model ended.`;
}
