import { openSync } from "node:fs";
import { join } from "node:path";
import type { DriveContext } from "../driver/context.js";
import { Driver } from "../driver/driver.js";
import type { Scenario } from "../driver/scenario.js";
import type { Rule } from "../judge/rule.js";
import { TraceJudge, type TraceResult } from "../judge/trace-judge.js";
import { Latch } from "../support/wait.js";
import type { TraceEvent, TraceHeader } from "../trace/events.js";
import { Recorder } from "../trace/recorder.js";
import type { Redactor } from "../trace/redact.js";
import { TRACE_FULL, TraceWriter } from "../trace/write.js";
import type { Observer } from "./observer.js";

export interface ScenarioRun extends Omit<DriveContext, "emitFor"> {
  header: TraceHeader;
  rules: readonly Rule[];
  redactor: Redactor;
  traceDir: string | undefined;
  observers: Observer[];
  signal: AbortSignal;
}

const traceFileName = (scenario: string): string => `${scenario.replaceAll("/", ".")}.ndjson`;

/** Drives one scenario and judges its events as they come. Whatever happens, nothing of it is left running. */
export async function runScenario(scenario: Scenario, run: ScenarioRun): Promise<TraceResult> {
  const { header, signal, observers, traceDir } = run;
  const judge = new TraceJudge(scenario.id, header, run.rules);
  const writer =
    traceDir === undefined
      ? undefined
      : new TraceWriter(openSync(join(traceDir, traceFileName(scenario.id)), "w"), header);
  const watchers = observers.filter((observer) => observer.event);
  const describe = () => judge.here();
  const halt = new Latch();
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    failures.push(error);
    halt.open();
  };

  let finished = false;
  const accept = (event: TraceEvent): void => {
    if (finished || (halt.isOpen && event.event !== "end")) return;
    try {
      judge.push(event);
      if (event.event === "spawn" || event.event === "takeover")
        for (const observer of observers) observer.started?.(scenario.id);
      writer?.write(event);
      for (const watcher of watchers) watcher.event?.(scenario.id, event, describe);
      if (judge.conversation.limit) halt.open();
      else if (writer?.full && !halt.isOpen) accept({ t: event.t, event: "limit", message: TRACE_FULL });
    } catch (error) {
      fail(error);
    }
  };
  const recorder = new Recorder(run.redactor, accept);
  const emit = recorder.forProcess(1);
  const driver = new Driver({ ...run, emitFor: (process) => recorder.forProcess(process) }, scenario);

  const interrupt = (): void => halt.open();
  signal.addEventListener("abort", interrupt);
  if (!signal.aborted) await Promise.race([driver.drive().catch(fail), halt.opened]);
  const interrupted = signal.aborted || undefined;
  signal.removeEventListener("abort", interrupt);
  const [failure] = failures;
  await driver.dispose();
  emit({ event: "end", interrupted });
  finished = true;
  writer?.close();
  if (failure !== undefined) throw failure;
  return judge.finish();
}
