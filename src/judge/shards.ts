// Whether the traces of a run that was played in shards make up the whole.
import { groupBy } from "../support/lists.js";
import { counted, listed } from "../support/text.js";
import type { Gap } from "./diagnosis/inconclusive.js";
import { sameFinding } from "./engine/baseline.js";
import type { Policy } from "./engine/policy.js";
import type { TraceResult } from "./engine/trace-result.js";

export function gapsAmongShards(traces: TraceResult[], policy: Policy): Gap[] {
  if (policy.shard !== undefined) {
    const text = `This is shard ${policy.shard}. \`acp-check lint\` of all the shards' traces gives the whole run's verdict.`;
    return [{ text, isAside: true }];
  }
  const shards = traces.flatMap(({ header, speaksOnly }) => (header?.shard ? { ...header.shard, speaksOnly } : []));
  const [first] = shards;
  if (!first) return [];
  if (shards.some(({ plan, count }) => plan !== first.plan || count !== first.count))
    return [
      { text: "These shards are not parts of one run. Give each the same flags, config and release of acp-check." },
    ];
  const byIndex = groupBy(shards, ({ index }) => index);
  const missing = Array.from({ length: first.count }, (_, at) => at + 1).filter((index) => !byIndex.has(index));
  const gaps = [...byIndex].flatMap(([index, own]) => {
    const lacking = (own[0]?.scenarios ?? 0) - own.filter(({ repeats }) => !repeats).length;
    // The rest of a version that the agent does not speak is never played.
    if (lacking <= 0 || own.some(({ speaksOnly }) => speaksOnly !== undefined)) return [];
    return `Shard ${index}/${first.count} lacks ${counted(lacking, "trace")}. Give lint its whole --trace-dir.`;
  });
  if (missing.length > 0)
    gaps.unshift(
      `No trace is of shard ${listed(missing.map((index) => `${index}/${first.count}`))}. Give lint the traces of all.`,
    );
  return gaps.map((text) => ({ text }));
}

/** Whether a scenario that another shard played again went worse there. If not, it need not be told twice. */
export function wentWorse(again: TraceResult, first: TraceResult): boolean {
  const [found, known] = [again, first].map(({ byRule }) => byRule.flatMap(({ findings }) => findings));
  return (
    again.scenario.status !== first.scenario.status ||
    again.doubts.length > first.doubts.length ||
    Boolean(found?.some((finding) => !known?.some((other) => sameFinding(finding, other))))
  );
}
