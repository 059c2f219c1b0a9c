import { tmpdir } from "node:os";
import { asClient } from "../client/profiles/names.js";
import { ScenarioDrive } from "../drive/drive.js";
import type { Scenario } from "../drive/scenario.js";
import type { PooledContext } from "../drive/scenario-processes.js";
import type { Policy } from "../judge/engine/policy.js";
import { TraceJudge } from "../judge/engine/trace-judge.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Reading } from "../protocol/message.js";
import { labelOf } from "../protocol/versions.js";
import type { Excerpt } from "../session/types.js";
import { lackOfRoom } from "../support/disk.js";
import { isDiskTrouble, reasonOf, UsageError } from "../support/errors.js";
import { Latch } from "../support/wait.js";
import { Recorder } from "../trace/capture.js";
import type { Emit, TraceEvent, TraceHeader } from "../trace/events.js";
import type { Redactor } from "../trace/redaction/redact.js";
import { TRACE_FULL } from "../trace/write.js";
import { judging } from "./judging.js";
import type { Observer } from "./observer.js";
import type { RuleSet } from "./rule-set.js";
import { TraceFile } from "./trace-dir.js";

export interface ScenarioRun
  extends Omit<PooledContext, "emitFor" | "fold" | "fail" | "scenarioId" | "isUsers" | "mayChangeSettings"> {
  header: TraceHeader;
  ruleSet: RuleSet;
  /** For what the user should know, but that does not bear on the verdict. */
  notices: Set<string>;
  policy: Policy;
  redactor: Redactor;
  traceDir: string | undefined;
  observers: Observer[];
  signal: AbortSignal;
  serviceFailure?(): Promise<string | undefined>;
  /** Ends the scenario where it stands, as skipped from there on. */
  cutOff?: Promise<{ reason: string; cutShort?: boolean }>;
}

/** The reason of a `signal` that `--bail` aborted. */
export const BAIL = Symbol("bail");

/** Drives one scenario and judges its events as they come. Whatever happens, nothing of it is left running. */
export async function runScenario(scenario: Scenario, run: ScenarioRun): Promise<TraceResult> {
  const { header, signal, observers, traceDir } = run;
  const name = asClient(scenario.id, header.client);
  const judge = new TraceJudge(name, header, run.ruleSet.rules, run.policy);
  const file =
    traceDir === undefined ? undefined : new TraceFile(traceDir, header, (notice) => run.notices.add(notice));
  const label = labelOf(name, header.protocolVersion);
  for (const observer of observers) observer.began?.(label, header, run.redactor);
  const watchers = observers.filter((observer) => observer.event);
  const keep = (event: TraceEvent, describe: () => Excerpt): void => {
    file?.write(event);
    for (const watcher of watchers) watcher.event?.(label, event, describe);
  };
  const trace = judging(judge, run.redactor, keep, observers.find(({ atOnce }) => atOnce)?.atOnce);
  const halt = new Latch();
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    failures.push(error);
    halt.open();
  };

  let finished = false;
  let hasStarted = false;
  const accept = (event: TraceEvent, reading?: Reading): void => {
    if (finished || (halt.isOpen && event.event !== "end")) return;
    try {
      trace.push(event, reading);
      if (event.event === "spawn" || event.event === "takeover") {
        hasStarted = true;
        for (const observer of observers) observer.started?.(label);
      }
      if (judge.conversation.limit) halt.open();
      else if (file?.full && !halt.isOpen) accept({ t: event.t, event: "limit", message: TRACE_FULL });
    } catch (error) {
      fail(error);
    }
  };
  const recorder = new Recorder(accept);
  const emitFor = (process: number): Emit => recorder.forProcess(process);
  const { id: scenarioId, isUsers, inSnapshot } = scenario;
  const deadlines = inSnapshot === "hardship" ? run.deadlines.unjudged() : run.deadlines;
  const mayChangeSettings = Boolean(run.settings.recipe.home ?? isUsers ?? header.named?.includes("scenario"));
  const drive = new ScenarioDrive(
    { ...run, scenarioId, isUsers, mayChangeSettings, deadlines, fold: judge.fold.state, emitFor, fail },
    scenario,
  );

  const interrupt = (): void => halt.open();
  signal.addEventListener("abort", interrupt);
  let isDriven = false;
  void run.cutOff?.then((cut) => {
    if (!isDriven) emitFor(1)({ event: "skip", outcome: "not-exercised", ...cut });
    if (!isDriven) halt.open();
  });
  if (!signal.aborted) await Promise.race([drive.run().catch(fail), halt.opened]);
  isDriven = true;
  const interrupted = signal.aborted || undefined;
  signal.removeEventListener("abort", interrupt);
  // On a full disk the agent's writes fail too, so nothing that was seen can be held against it.
  const failure = (hasStarted ? await lackOfRoom() : undefined) ?? failures[0];
  // Nor can anything that was seen while a service was down.
  const serviceFailure = await run.serviceFailure?.();
  await drive.dispose();
  emitFor(1)({ event: "end", ...(signal.reason === BAIL ? { bailed: true } : { interrupted }), serviceFailure });
  finished = true;
  file?.close();
  if (serviceFailure) throw new UsageError(serviceFailure);
  if (isDiskTrouble(failure))
    throw new UsageError(
      `Cannot write ${failure.path ?? `to ${tmpdir()}`}: ${reasonOf(failure)}. Make room, or set TMPDIR to another folder.`,
      { cause: failure },
    );
  if (failure !== undefined) throw failure;
  return run.ruleSet.resultOf(judge);
}
