import { isOn } from "../../protocol/accessors.js";
import { agentInfoIn, nameOfFeature } from "../../protocol/handshake.js";
import type { Reading } from "../../protocol/message.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { Fold } from "../../session/fold.js";
import { versionOfScenario } from "../../session/fold-state.js";
import { succeeded } from "../../session/turn-facts.js";
import type { Conversation, Excerpt } from "../../session/types.js";
import { stringAt } from "../../support/json.js";
import { clip, inert, lineFor, listed } from "../../support/text.js";
import type { Observation, TraceEvent, TraceHeader } from "../../trace/events.js";
import { REDACTED } from "../../trace/events.js";
import { appetiteOf } from "../appetite.js";
import { BAILED } from "../bail.js";
import { isExcuse } from "../diagnosis/agent-words.js";
import { doubtsIn, excusedIn } from "../diagnosis/doubts.js";
import { tookIllegalClient } from "../diagnosis/expected.js";
import { progressOf } from "../diagnosis/progress.js";
import { FactWatch } from "../facts/watch.js";
import { cancellationsOf, cancelMapOf, prefixesOf, stopReasonsOf } from "../measurements.js";
import type { Finding, ScenarioResult } from "../results.js";
import { explainFindings } from "./explain.js";
import type { Policy } from "./policy.js";
import type { Rule } from "./rule.js";
import { RuleRecord } from "./rule-record.js";
import { markRaces, tieConsequences } from "./same-turn.js";
import type { TraceResult } from "./trace-result.js";

const HANDOVER =
  "It showed when the scenario's sessions were closed to pass its process on, so only a run of several scenarios shows it.";

const ONLY_FOR_SNAPSHOT = { status: "not-exercised", reason: "only a snapshot can judge it" } as const;

/** Runs the rules over one trace, an event at a time. */
export class TraceJudge {
  readonly fold: Fold;
  private readonly records: RuleRecord[];
  private readonly scenario: Omit<ScenarioResult, "protocolVersion">;
  private readonly facts: FactWatch | undefined;
  private cutShort = false;
  private bailed = false;

  constructor(
    name: string,
    private readonly header: TraceHeader | undefined,
    private readonly rules: readonly Rule[],
    private readonly policy: Policy,
  ) {
    this.fold = new Fold(header);
    const { state } = this.fold;
    const illegal = new Set<number>();
    state.subscribe({
      settled: (request) => {
        const { turn, at } = request;
        if (turn && succeeded(turn) && !isExcuse(turn, state.conversation)) state.prove("turn", "trace");
        if (tookIllegalClient(request)) illegal.add(at.event);
      },
    });
    // Only a scenario's trace has an `end` event to wait for.
    this.scenario = {
      id: name,
      durationMs: 0,
      status: header?.scenario ? "interrupted" : "ran",
      file: header?.file,
      prompts: 0,
      stderrBytes: 0,
    };
    this.facts = policy.snapshot ? new FactWatch(state.conversation, () => state.here()) : undefined;
    for (const listeners of this.facts?.listeners ?? []) state.subscribe(listeners);
    this.records = rules.map((rule) =>
      this.subscribe(rule, new RuleRecord(rule, name, policy.baseline, rule.isUsers ? undefined : illegal)),
    );
  }

  get conversation(): Conversation {
    return this.fold.state.conversation;
  }

  /** Whatever the agent makes of a hardship is for a snapshot to hold, and neither a fault nor a measurement. */
  private get isUnjudged(): boolean {
    return this.header?.inSnapshot === "hardship";
  }

  /** The latest event. */
  here(): Excerpt {
    return this.fold.state.here();
  }

  /** Excerpts are made from `shown`, which is the event without its secrets. */
  push(event: TraceEvent, shown = event, reading?: Reading): void {
    this.fold.push(event, shown, reading);
    if (event.t > this.scenario.durationMs) this.scenario.durationMs = event.t;
    if (shown.event !== undefined) this.followScenario(shown);
  }

  /** Tells the rules that the trace is over. */
  finish(): void {
    this.fold.finish();
  }

  result(): TraceResult {
    const { conversation, header, scenario } = this;
    const { client } = conversation.connections.find(({ offered }) => offered) ?? conversation.connection;
    // A recording shows only as it goes which client it is of.
    const records = this.records.map((record) =>
      record.rule.isFor?.(client) === false ? new RuleRecord(record.rule, scenario.id, undefined) : record,
    );
    const settled = conversation.connections.filter((one) => one.initializeResult && one.otherVersion === undefined);
    const { initializeResult, features, version: protocolVersion } = settled[0] ?? conversation.connection;
    this.rules.forEach(({ feature }, index) => {
      if (feature && settled.length > 0 && !isOn(features, feature))
        (records[index] as RuleRecord).notApplicable ??=
          `the agent does not advertise ${nameOfFeature(feature, protocolVersion)}`;
    });
    const excused = excusedIn(conversation);
    tieConsequences(records, conversation.turns);
    if (header?.rerun) markRaces(records, conversation.turns);
    const byRule = explainFindings(records, this.policy, excused);
    for (const found of byRule) {
      const { rule, passed, findings, reportedUnder } = found;
      const isIdle = !passed && findings.length + reportedUnder.length === 0;
      if (isIdle && !((rule.isFor ?? rule.concerns)?.(client) ?? true)) found.lack = "other-client";
    }
    for (const finding of header?.rerun ? byRule.flatMap(({ findings }) => findings) : []) {
      if ((finding.evidence[0]?.event ?? 0) > (conversation.handoverAt?.event ?? Infinity))
        finding.rerunNeeds = HANDOVER;
      else {
        finding.rerun = lineFor(header?.system, header?.rerun ?? []);
        finding.rerunNeeds = rerunNeedsOf(finding, conversation);
      }
    }
    const [name, version] = ["name", "version"].map((key) =>
      stringAt(settled[0] && agentInfoIn(initializeResult), key),
    );
    const cancellations = cancellationsOf(conversation, scenario.id);
    const accountedFor = new Set(records.flatMap((one) => [...one.accountedFor]).filter((at) => !excused.has(at)));
    const isWhole = !this.cutShort && !conversation.limit;
    return {
      ...progressOf(conversation),
      header,
      scenario: {
        ...scenario,
        durationMs: Math.round(scenario.durationMs),
        prompts: conversation.turns.length,
        protocolVersion,
        ...(client.name !== "desktop" && { client: client.name }),
        ...(this.isUnjudged && !this.facts && scenario.status === "ran" && ONLY_FOR_SNAPSHOT),
      },
      versions: [...new Set([protocolVersion, ...settled.map((connection) => connection.version)])],
      speaksOnly: conversation.connections.find((connection) => connection.speaksOnly)?.speaksOnly,
      byRule,
      agent: name === undefined ? null : { name: clip(name, 100), version: clip(version ?? "", 40) },
      cutShort: this.cutShort,
      bailed: this.bailed,
      hasFailure: accountedFor.size > 0 || conversation.connections.some(({ exit }) => exit?.unprompted),
      isPartlyUnread:
        Boolean(conversation.limit) ||
        (!header?.scenario && conversation.connections.some(({ otherVersion }) => otherVersion !== undefined)),
      doubts: doubtsIn(conversation, accountedFor, this.cutShort ? scenario.reason : undefined),
      contact: conversation.contact,
      cancellations,
      cancelMap: cancelMapOf(conversation, cancellations),
      stopReasons: stopReasonsOf(conversation, scenario.id),
      prefixes: prefixesOf(conversation),
      seen: this.facts?.seen(scenario, byRule),
      appetite: appetiteOf(conversation),
      ...(this.isUnjudged && { cancellations: [], stopReasons: [], prefixes: [] }),
      ...(this.isUnjudged && isWhole && { doubts: [], hasFailure: false }),
    };
  }

  private followScenario(event: Observation): void {
    const { scenario } = this;
    if (event.event === "exit") scenario.stderrBytes += event.stderrBytes ?? 0;
    else if (event.event === "skip" || event.event === "retry") {
      const skip = event.event === "skip" ? event : undefined;
      Object.assign(scenario, { status: skip?.outcome ?? "interrupted", reason: skip?.reason });
      this.cutShort = skip?.cutShort === true;
    } else if (event.event === "end" && event.bailed) {
      Object.assign(scenario, { status: "not-exercised", reason: BAILED });
      this.bailed = true;
    } else if (event.event === "end" && event.interrupted) scenario.status = "interrupted";
    else if (event.event === "end" && scenario.status === "interrupted") scenario.status = "ran";
  }

  private subscribe(rule: Rule, record: RuleRecord): RuleRecord {
    const [own, fixed] = [rule.protocolVersion, versionOfScenario(this.header)];
    const holdsIn = (version: ProtocolVersion | undefined): boolean => (own ?? version) === (version ?? own);
    if (!holdsIn(fixed) || this.isUnjudged) return record;
    const { state } = this.fold;
    if (fixed && rule.isFor?.(state.conversation.connection.client) === false) return record;
    const here = (): Excerpt => state.here();
    // A recording may have connections in either version, and a rule hears only those in its own.
    const hears = own && !fixed ? (): boolean => state.conversation.connection.version === own : undefined;
    state.subscribe(
      rule.create({
        conversation: state.conversation,
        here,
        report: (fault) => {
          // Each chunk that has the fault is to be counted.
          state.plainFrame = undefined;
          const version = fixed ?? state.versionAt(fault.evidence?.findLast(Boolean)?.event);
          if (holdsIn(version) && (fault.onlyIn ?? version) === version)
            record.report(fault, here, state.cause, version);
        },
        pass: (situation) => {
          if (holdsIn(state.conversation.connection.version)) record.pass(situation);
        },
        notExercised: (reason) => {
          record.notExercised ??= reason;
        },
        notApplicable: (reason) => {
          record.notApplicable ??= reason;
        },
      }),
      hears,
      Boolean(rule.isUsers ?? rule.readsChunks),
    );
    return record;
  }
}

function rerunNeedsOf({ rerun = "", rerunNeeds }: Finding, { connections }: Conversation): string | undefined {
  const earlier = connections.find(
    ({ earlierScenarios, superseded }) => earlierScenarios && !superseded,
  )?.earlierScenarios;
  const needs = [
    rerunNeeds,
    earlier &&
      !rerunNeeds &&
      `This process had run ${earlier.length > 0 ? listed(earlier) : "other scenarios"} before. If the finding does not come back, it needs that too; --isolate never shares a process.`,
    rerun.includes(REDACTED) && `Put your secret back in place of ${REDACTED}.`,
    inert(rerun) !== rerun &&
      "This shell cannot quote a line break or a control character, so put each back in place of its escape.",
  ];
  return needs.filter(Boolean).join(" ") || undefined;
}
