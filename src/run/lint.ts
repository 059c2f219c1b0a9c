import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { asClient } from "../client/profiles/names.js";
import { TraceJudge } from "../judge/engine/trace-judge.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Report } from "../judge/results.js";
import { wentWorse } from "../judge/shards.js";
import { reportOf } from "../judge/verdict.js";
import { labelOf } from "../protocol/versions.js";
import { UsageError } from "../support/errors.js";
import { millisecondsOf } from "../support/time.js";
import type { TraceHeader } from "../trace/events.js";
import { readTrace } from "../trace/read.js";
import { Redactor } from "../trace/redaction/redact.js";
import { appetiteAllowed } from "./budgets.js";
import { judging } from "./judging.js";
import type { Observer } from "./observer.js";
import type { LintOptions } from "./options.js";
import { rulesFor } from "./rule-set.js";
import { scrubReport } from "./scrub.js";
import { snapshotFor } from "./snapshot/open.js";

type Begin = (
  path: string,
  header: TraceHeader | undefined,
) => { label: string; judge: TraceJudge; observers: Observer[] };

/** Judges saved traces as one run. A folder stands for the traces in it. */
export async function lintTraces(paths: string[], options: LintOptions, observers: Observer[] = []): Promise<Report> {
  const ruleSet = rulesFor(options);
  const snapshot = await snapshotFor(options);
  const cancelBudgetMs =
    options.cancelBudget === undefined ? undefined : millisecondsOf("cancel-budget", options.cancelBudget);
  const budgets = { ...(cancelBudgetMs && { cancelBudgetMs }), ...appetiteAllowed(options) };
  const results: TraceResult[] = [];
  const notices: string[] = [];
  const names = new Set<string>();
  // A trace that another program wrote may still hold secrets.
  const redactor = new Redactor({ environments: [process.env] });
  const judgeOf = (name: string, header: TraceHeader | undefined): TraceJudge => {
    const budgeted =
      Object.keys(budgets).length > 0
        ? { acpCheckTrace: 1 as const, ...header, budgets: { ...header?.budgets, ...budgets } }
        : header;
    return new TraceJudge(name, budgeted, ruleSet.rules, options);
  };
  const begin: Begin = (path, header) => {
    const labelled = (name: string): string => labelOf(name, header?.protocolVersion);
    const own = header?.scenario && asClient(header.scenario, header.client);
    const name = own && !names.has(labelled(own)) ? own : asClient(path, header?.client);
    names.add(labelled(name));
    return { label: labelled(name), judge: judgeOf(name, header), observers };
  };
  // What a shard repeats is first judged off the record.
  const unlessRepeated: Begin = (path, header) =>
    header?.shard?.repeats ? { label: path, judge: judgeOf(path, header), observers: [] } : begin(path, header);
  const repeats = new Map<string, TraceResult>();
  const add = async (path: string, how: Begin): Promise<void> => {
    const { judge, cutOff } = await judgeFile(path, how, redactor);
    const result = await ruleSet.resultOf(judge);
    if (how === unlessRepeated && result.header?.shard?.repeats) return void repeats.set(path, result);
    results.push(result);
    if (!result.bailed) for (const observer of observers) observer.finished?.(result);
    if (cutOff) notices.push(`The last line of ${path} is cut off, and was left out.`);
  };
  for (const path of new Set(paths.flatMap(tracesAt))) await add(path, unlessRepeated);
  for (const [path, again] of repeats) {
    const first = results.find(({ header }) => header?.shard && header.order === again.header?.order);
    if (!first || wentWorse(again, first)) await add(path, begin);
  }
  results.sort((a, b) => (a.header?.order ?? 0) - (b.header?.order ?? 0));
  if (
    new Set(results.flatMap(({ header }) => (header?.scenario && (header.shard?.plan ?? header.run)) || [])).size > 1
  ) {
    notices.push("These traces come from more than one run, so some findings may be out of date.");
  }
  const report = snapshot?.report(results, ruleSet.rules, redactor) ?? reportOf(results, ruleSet.rules, options);
  report.notices.push(...notices);
  return scrubReport(report, redactor);
}

async function judgeFile(
  path: string,
  begin: Begin,
  redactor: Redactor,
): Promise<{ judge: TraceJudge; cutOff: boolean }> {
  const beginWith = (stored: TraceHeader | undefined) => {
    const header = stored?.rerun ? { ...stored, rerun: redactor.words(stored.rerun) } : stored;
    const { label: name, judge, observers } = begin(path, header);
    for (const observer of observers) observer.began?.(name, header, redactor);
    const trace = judging(judge, redactor, (event, describe) => {
      for (const observer of observers) observer.event?.(name, event, describe);
    });
    return { judge, trace };
  };
  let begun: ReturnType<typeof beginWith> | undefined;
  const { cutOff } = await readTrace(path, {
    header: (header) => {
      begun = beginWith(header);
    },
    event: (event) => {
      if (event.event === "end" && event.serviceFailure)
        throw new UsageError(`${path}: ${redactor.text(event.serviceFailure)}`);
      begun ??= beginWith(undefined);
      begun.trace.push(event);
    },
  });
  begun?.trace.flush();
  return { judge: begun?.judge ?? begin(path, undefined).judge, cutOff };
}

export function tracesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.(ndjson|jsonl)$/.test(name));
  if (names.length === 0) throw new UsageError(`The folder ${path} holds no .ndjson or .jsonl trace.`);
  return names.sort().map((name) => join(path, name));
}
