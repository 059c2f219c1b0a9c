import type { RuleInfo } from "../judge/engine/rule.js";
import { isTrial } from "../judge/measurements.js";
import type { Report } from "../judge/results.js";
import { clip, showTime } from "../support/text.js";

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

function judgement(
  { cancellations, stopReasons: [ending], findings }: Report,
  rules: readonly RuleInfo[],
  stopReason: string | undefined,
  endingWanted: boolean,
): string {
  const cancel = cancellations.find(isTrial);
  const after = cancel?.remark ?? `${showTime(cancel?.latencyMs ?? 0)} after the cancel`;
  if (cancel?.outcome === "cancelled" && cancel.errorCode)
    return `Right: the cancel came before the prompt was inserted, which got error ${cancel.errorCode} ${after}.`;
  if (cancel?.outcome === "cancelled") return `Right: the turn was cancelled, and said so ${after}.`;
  if (cancel?.outcome === "raced") {
    return `Not judged: it came ${after}, so the turn may have ended first. --scripted-model holds a turn open, and \`acp-check --only cancel\` compares several.`;
  }
  if (cancel) return 'Wrong: a cancelled turn must end with "cancelled".';
  if (ending)
    return `${ending.right ? "Right" : "Wrong"}: the model ${ending.description}, which calls for ${ending.expected}.`;
  const finding = findings.find(({ rule, subject }) =>
    rules.find(({ id }) => id === rule)?.faultsStopReason?.(subject),
  );
  if (finding) return `Wrong: ${finding.message}`;
  if (stopReason === undefined) return "The turn did not end with a stop reason; what follows says why.";
  if (endingWanted) return "Not judged: the turn was not seen to get the ending that --model-ends asked for.";
  return "Valid, and nothing that was seen contradicts it. --model-ends shows whether the agent passes on how its model ended.";
}
