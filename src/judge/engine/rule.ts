import type { ClientProfile } from "../../client/profiles/profile.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import type { Listeners } from "../../session/signals.js";
import type { Conversation, Excerpt, Exchange } from "../../session/types.js";
import type { Rank, Severity } from "./severity.js";

/** Something that the agent did wrong. */
export interface Violation {
  /** Says which fault this is, the same way in every run. Baselines are keyed by it. */
  subject: string;
  /** What was special when it happened, such as the kind of tool, the same way in every run. A baseline's entry for one covers no other. */
  situation?: string;
  /** Tells apart the faults that share the subject, the same way in every run. A baseline's entry for one covers no other. */
  symptom?: string;
  /** @internal A race may have decided its situation and its symptom, so any entry with its subject covers it. */
  isChance?: boolean;
  /** What the agent did. */
  message: string;
  /** By default, the rule's. */
  severity?: Severity;
  /** By default, the rule's. */
  harm?: string;
  /** By default, the rule's. */
  rank?: Rank;
  /** By default, the rule's. */
  fix?: string;
  /** By default, the rule's. */
  keyword?: "MUST" | "SHOULD";
  /** The events to show. By default, the one being handled. */
  evidence?: readonly (Excerpt | undefined)[];
  /** JSON pointers into the cited message, such as `/result/stopReason`, for the HTML viewer to mark. By default, the rule's. */
  fields?: readonly string[];
  /** Lines of the agent's stderr to show. */
  stderr?: readonly string[];
  /** The events at fault, by which one finding explains another. By default, the request, turn or event being handled. */
  cause?: readonly (Excerpt | undefined)[];
  /** Requests or turns whose failure this is. They count as its cause too, and no longer leave the run inconclusive. */
  failed?: readonly Exchange[];
  /**
   * A name for the bug that this shows. Findings with one origin are one block, whatever their rules, so their `fix`
   * must mend them all. By default a block holds the findings of one rule that have one fix.
   */
  origin?: string;
  /** Origins that would account for this too. If another finding of the run shows one, this joins its block. */
  mayFollow?: readonly string[];
  /** @internal The subject by which a baseline of an earlier release knows it, if that is another. */
  formerSubject?: string;
  /** @internal Sets it apart from other faults of its subject, which need another fix. */
  variant?: string;
  /** @internal The one version in which this is a fault, for a rule that holds in each. */
  onlyIn?: ProtocolVersion;
  /** @internal What it takes to see this again, besides its scenario. */
  rerunNeeds?: string;
  /** @internal How many cancel trials of this trace could have shown its subject. */
  trials?: number;
}

/** What a rule speaks through. Its functions can be destructured. */
export interface RuleContext {
  /** It grows as the trace is read. */
  readonly conversation: Conversation;
  /** The rule met its situation and the agent did right. A rule whose faults have a `situation` gives it here too. */
  pass(situation?: string): void;
  /** The agent did wrong. Faults with one subject make one finding. */
  report(fault: Violation): void;
  /** Gives a closer reason than the rule's `unexercised` for why it could not be judged. */
  notExercised(reason: string): void;
  /** Says why the rule makes no sense for this agent. */
  notApplicable(reason: string): void;
  /** The event being handled. */
  here(): Excerpt;
}

/** What is known of a rule without running it. */
export interface RuleInfo {
  /** `family/slug` */
  id: string;
  severity: Severity;
  /** What holds for a correct agent. */
  summary: string;
  /** What the agent's user suffers when it does not hold, in one line. */
  harm?: string;
  /** How bad that is. Reports put the worst first. By default `broken` for an error, `misleading` for a warning and `cosmetic` for a note. */
  rank?: Rank;
  /** What the agent's author should change. */
  fix: string;
  /** JSON pointers into the cited message, such as `/result/stopReason`, for the HTML viewer to mark. A fault may have its own. */
  fields?: readonly string[];
  /** A link to what the rule rests on. */
  source?: string;
  /** The word with which the spec demands it, where it does. */
  keyword?: "MUST" | "SHOULD";
  /** The rules whose findings are hidden where this one has a finding with the same cause. */
  explains?: string[];
  /** Rules whose faults lead to this one's. A finding that always shares its turn or exchange with theirs joins their block. */
  followsFrom?: string[];
  /** The one version of the protocol that it belongs to. By default it holds in each. */
  protocolVersion?: ProtocolVersion;
  /**
   * It judges only the conversations of these clients.
   * @internal
   */
  isFor?(client: ClientProfile): boolean;
  /**
   * It judges any conversation, but is no gap in one of another client, where its situation is not to be expected.
   * @internal
   */
  concerns?(client: ClientProfile): boolean;
  /**
   * What it finds is told in the words of one client, so no other shares it.
   * @internal
   */
  isPerClient?: boolean;
  /**
   * A name that it shares with the rule that holds the same for other clients.
   * @internal
   */
  twin?: string;
  /**
   * Its subjects say only where the agent stopped, so two faults can share one, and a baseline tells them apart by scenario.
   * @internal
   */
  isKnownByScenario?: boolean;
  /**
   * None of its faults keeps it from seeing another, so one of them can be called fixed while the rest remain.
   * @internal
   */
  reportsEveryFault?: boolean;
  /**
   * Under --strict, a run with a scenario of its family must have a cancel for it to judge.
   * @internal
   */
  isDueUnderStrict?: boolean;
  /**
   * A wait that runs out fails the run under this rule, so later waits may be shorter, unless the user has reweighed it.
   * @internal
   */
  shortensWaits?: boolean;
  /**
   * Whether its finding with this subject says that a turn's stop reason is wrong.
   * @internal
   */
  faultsStopReason?(subject: string): boolean;
  /** What is otherwise in v2. */
  inV2?: Partial<Pick<RuleInfo, "severity" | "fix" | "keyword">>;
  /**
   * The ids of the official kit's requirements for v1, without `ACP-`.
   * @internal
   */
  covers?: string[];
}

/** A check that watches every trace. */
export interface Rule extends RuleInfo {
  /** Why the rule was not exercised, when it neither passed nor reported. */
  unexercised?: string;
  /** The rule can only be judged with the scripted model. */
  needsModel?: boolean;
  /** The agent capability, by its dotted path in v1, without which the rule does not apply. */
  feature?: string;
  /** @internal It gets a conversation of its own, which it may change without effect on others. */
  isolated?: boolean;
  /** @internal It listens to nothing, and gets its findings from the comparison with the snapshot. */
  comparesSnapshot?: boolean;
  /** @internal An agent that has the fault shows it only in some runs, so a snapshot leaves its findings out. */
  isIntermittent?: boolean;
  /**
   * Its `message` listener reads a chunk's text. Without this, it may be spared chunks that differ in nothing else.
   * @internal
   */
  readsChunks?: boolean;
  /** @internal The user wrote it, so its severities are left as they are. */
  isUsers?: boolean;
  /** Called once for each trace, so a rule keeps its state in here. */
  create(context: RuleContext): Listeners;
}

/** Gives a rule its types. */
export function defineRule(rule: Rule): Rule {
  return rule;
}
