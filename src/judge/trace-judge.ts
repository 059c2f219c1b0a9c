import { Fold } from "../conversation/fold.js";
import { obstacleIn, stageReached, versionObstacle } from "../conversation/progress.js";
import type { Conversation, Excerpt } from "../conversation/types.js";
import { isOn } from "../protocol/v1/accessors.js";
import { stringAt } from "../support/json.js";
import { clip, shellLine } from "../support/text.js";
import type { Stage, TraceEvent, TraceHeader } from "../trace/events.js";
import { cancellationsOf, stopReasonsOf } from "./measurements.js";
import type { Cancellation, Report, ScenarioResult, StopReasonRow } from "./results.js";
import type { Rule } from "./rule.js";
import { RuleRecord } from "./rule-record.js";

/** What is left of one trace once it has been judged. */
export interface TraceResult {
  header: TraceHeader | undefined;
  scenario: ScenarioResult;
  records: RuleRecord[];
  agent: Report["agent"];
  spawned: boolean;
  reached: Stage | undefined;
  /** Why the trace got no further, where that is no finding. */
  obstacle: string | undefined;
  /** Why the trace could not be judged whole. It makes the run inconclusive. */
  unjudged: string | undefined;
  usedModel: boolean;
  cancellations: Cancellation[];
  stopReasons: StopReasonRow[];
}

/** Runs the rules over one trace, an event at a time. */
export class TraceJudge {
  private readonly fold: Fold;
  private readonly records: RuleRecord[];
  private readonly scenario: ScenarioResult;
  private spawned = false;

  constructor(
    name: string,
    private readonly header: TraceHeader | undefined,
    private readonly rules: readonly Rule[],
  ) {
    this.fold = new Fold(header);
    // Only a scenario's trace has an `end` event to wait for.
    this.scenario = {
      id: name,
      durationMs: 0,
      status: header?.scenario ? "interrupted" : "ran",
      prompts: 0,
      stderrBytes: 0,
    };
    const here = (): Excerpt => this.here();
    this.records = rules.map((rule) => {
      const record = new RuleRecord(rule);
      const listeners = rule.create({
        conversation: this.conversation,
        here,
        report: (fault) => record.report(fault, name, here),
        pass: () => {
          record.passed = true;
        },
        notExercised: (reason) => {
          record.notExercised ??= reason;
        },
        notApplicable: (reason) => {
          record.notApplicable ??= reason;
        },
      });
      this.fold.state.subscribe(listeners);
      return record;
    });
  }

  get conversation(): Conversation {
    return this.fold.state.conversation;
  }

  get eventNumber(): number {
    return this.fold.state.eventNumber;
  }

  /** The latest event. */
  here(): Excerpt {
    return this.fold.state.here();
  }

  push(event: TraceEvent): void {
    this.fold.push(event);
    const { scenario } = this;
    if (event.t > scenario.durationMs) scenario.durationMs = event.t;
    if (event.event === "spawn" || event.event === "takeover") this.spawned = true;
    else if (event.event === "skip") Object.assign(scenario, { status: event.outcome, reason: event.reason });
    else if (event.event === "exit") scenario.stderrBytes += event.stderrBytes ?? 0;
    else if (event.event === "end" && event.interrupted) scenario.status = "interrupted";
    else if (event.event === "end" && scenario.status === "interrupted") scenario.status = "ran";
  }

  finish(): TraceResult {
    this.fold.finish();
    const { conversation, header, scenario, records } = this;
    const initializeResult = conversation.connections.find(
      (connection) => connection.initializeResult && !connection.otherVersion,
    )?.initializeResult;
    const cancellations = cancellationsOf(conversation, scenario.id);
    this.rules.forEach(({ feature }, index) => {
      const record = records[index] as RuleRecord;
      if (feature && initializeResult && !isOn(initializeResult.agentCapabilities, feature)) {
        record.notApplicable ??= `the agent does not advertise ${feature}`;
      }
      for (const finding of record.findings.values()) finding.rerun = header?.rerun && shellLine(header.rerun);
    });
    const [name, version] = ["name", "version"].map((key) => stringAt(initializeResult, "agentInfo", key));
    return {
      header,
      scenario: { ...scenario, durationMs: Math.round(scenario.durationMs), prompts: conversation.turns.length },
      records,
      agent: name === undefined ? null : { name: clip(name, 100), version: clip(version ?? "", 40) },
      spawned: this.spawned,
      reached: stageReached(conversation),
      obstacle: obstacleIn(conversation),
      unjudged: conversation.limit
        ? `${conversation.limit} What came after it was not judged.`
        : versionObstacle(conversation),
      usedModel: conversation.turns.some((turn) => turn.modelCalls.length > 0),
      cancellations,
      stopReasons: stopReasonsOf(conversation, scenario.id),
    };
  }
}
