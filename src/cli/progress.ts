import { causesOf } from "../judge/engine/causes.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Finding } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import { EarlyFindings } from "../report/early-findings.js";
import type { Observer } from "../run/observer.js";
import { counted, inert, showTime } from "../support/text.js";
import type { Screen } from "./screen.js";

const REDRAW_MS = 250;
/** A log shows that the run is alive, and no more. */
const LOG_EVERY_MS = 30_000;

/**
 * Findings show as their scenarios end. On a terminal, the scenarios under way show with their times. `verbose` adds a
 * line for each that is finished.
 */
export async function showProgress(
  { stream, paint, isLive, print }: Screen,
  verbose = false,
  remarksOn?: (result: TraceResult) => string[],
): Promise<Observer & { stop(): void }> {
  const live = isLive ? (await import("log-update")).createLogUpdate(stream, { showCursor: true }) : undefined;
  const running = new Map<string, number>();
  let [done, total] = [0, 0];
  const redraw = (): void => {
    const now = [...running].map(([id, since]) => `${id} ${Math.floor((performance.now() - since) / 1000)}s`);
    live?.(paint.dim(`${done}/${total}  ${now.join("  ")}`));
  };
  const log = (): void => print([paint.dim(`${done} of ${total} done; now at ${[...running.keys()].join(", ")}`)]);
  const timer = live ? setInterval(redraw, REDRAW_MS) : verbose ? undefined : setInterval(log, LOG_EVERY_MS);

  const early = new EarlyFindings(paint);
  let scrub = (text: string): string => text;
  const findingsIn = ({ byRule }: TraceResult): Finding[] => byRule.flatMap(({ findings }) => findings);
  const outcomeOf = (result: TraceResult): string => {
    const { scenario, contact } = result;
    const severities = causesOf(findingsIn(result)).flatMap(({ known, severity }) => (known ? [] : severity));
    const count = (severity: string): number => severities.filter((found) => found === severity).length;
    return [
      contact.spawned && paint.dim(showTime(scenario.durationMs)),
      count("error") > 0 && paint.red(counted(count("error"), "error")),
      count("warning") > 0 && paint.yellow(counted(count("warning"), "warning")),
      scenario.status !== "ran" &&
        paint.dim(`${scenario.status.replace("-", " ")}: ${inert(scenario.reason ?? "stopped")}`),
    ]
      .filter(Boolean)
      .join("  ");
  };
  return {
    planned(scenarios) {
      total = scenarios.length;
      print([`Running ${total === 1 ? scenarios[0] : counted(total, "scenario")}.`]);
    },
    began(_scenario, _header, redactor) {
      scrub = (text) => redactor.text(text);
    },
    started: (id) => running.set(id, running.get(id) ?? performance.now()),
    finished(result) {
      done++;
      const label = labelOf(result.scenario.id, result.header?.protocolVersion);
      running.delete(label);
      const isTold = verbose && (result.contact.spawned || result.scenario.status === "not-applicable");
      // After the last scenario, the report itself is next.
      const found =
        done === total ? [] : [...(remarksOn?.(result) ?? []), ...early.linesFor(findingsIn(result))].map(scrub);
      const lines = [...(isTold ? [`  ${label.padEnd(28)}${outcomeOf(result)}`] : []), ...found];
      if (lines.length === 0) return;
      live?.clear();
      print(lines);
    },
    stop() {
      clearInterval(timer);
      live?.clear();
      print([""]);
    },
  };
}
