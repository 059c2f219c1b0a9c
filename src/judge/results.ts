import type { ClientName } from "../client/profiles/names.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Evidence } from "../session/types.js";
import type { Appetite, Skipped, Untried } from "../trace/events.js";
import type { Rank, Severity } from "./engine/severity.js";

export type Verdict = "pass" | "fail" | "inconclusive";
export type Outcome = "passed" | "failed" | Skipped;

export interface Finding {
  rule: string;
  subject: string;
  /** The version of the conversation that showed it. Absent for a finding in a file. */
  protocolVersion?: ProtocolVersion;
  /** Where a run has several clients: those that it holds for, unless it does for all. */
  clients?: ClientName[];
  severity: Severity;
  /** What the agent's user suffers. Absent if the rule does not say. */
  harm?: string;
  rank: Rank;
  /** Where it was seen. The evidence is from the first. */
  scenarios: string[];
  message: string;
  count: number;
  /** For a cancel: how many trials, in the scenarios that show it, could have shown it. */
  trials?: number;
  fix: string;
  source?: string;
  /** The word with which the source demands it, where the source is a spec that does. */
  keyword?: "MUST" | "SHOULD";
  /** The rules that saw the same fault, and whose findings this one stands for. */
  explains?: string[];
  /** The ways in which it came about, where its rule tells them apart. A baseline has an entry for each. */
  seen?: Sighting[];
  /** A name for the bug that it shows, which findings of other rules may show too. */
  origin?: string;
  /** The rules and origins of which it may be only a consequence, wherever it was seen. */
  followsFrom?: string[];
  /** @internal The subject by which a baseline of an earlier release knows it, if that is another. */
  formerSubject?: string;
  /** @internal Sets it apart from another finding of its subject, which needs another fix. */
  variant?: string;
  evidence: Evidence[];
  /** JSON pointers to what is at fault, in whichever of the cited events have them. */
  fields?: string[];
  stderr?: string[];
  /** For a change from the snapshot: each place, then its lines, which start with `-` for what was and `+` for what is. */
  diff?: string[];
  /** For a finding in a file, or at odds with one. */
  location?: { file: string; line: number };
  /** A shell command that runs the first scenario again. */
  rerun?: string;
  /** What else it may take to see it again. */
  rerunNeeds?: string;
  /** The baseline lists it, so it does not fail the run. */
  known?: boolean;
  /** The baseline's reason for it. */
  reason?: string;
}

/** One way in which a finding came about. */
export interface Sighting {
  /** What was going on, such as the kind of tool. Absent if nothing was special. */
  situation?: string;
  /** What the agent did, where the subject does not say. */
  symptom?: string;
  severity: Severity;
  scenarios: string[];
  explains?: string[];
}

/** Findings that one change mends. Every report shows it as one block, and counts it once. */
export interface Cause {
  /** The gravest of its findings'. */
  severity: Severity;
  /** The worst of its findings', and the harm of that one. */
  rank: Rank;
  harm?: string;
  fix: string;
  /** The baseline lists all its findings. */
  known?: boolean;
  /** Their indexes in the report's `findings`. The first shows the cause best. */
  findings: number[];
}

/** What a whole run lacked for a rule: the rule's version of the protocol, a client that it is about, or the scripted model. */
export type ReasonKind = "other-version" | "other-client" | "needs-model" | "no-model" | "model-unused" | "recording";

export interface RuleResult {
  id: string;
  outcome: Outcome;
  reason?: string;
  /** The same as a value, where the reason is not the rule's own. */
  reasonKind?: ReasonKind;
  /** Where both versions were judged, its outcome in each. */
  byVersion?: Partial<Record<ProtocolVersion, Outcome>>;
}

/** Something that a run may have once for each version. */
export interface InVersion {
  /** Absent for 1. */
  protocolVersion?: ProtocolVersion;
}

export interface ScenarioResult extends InVersion {
  /** For a client other than Desktop, it ends in `@` and that client's name. */
  id: string;
  /** The client that was played or recorded, if not Desktop. */
  client?: ClientName;
  durationMs: number;
  /** `ran` says that it was driven to its end, not that nothing was found. */
  status: "ran" | "interrupted" | Skipped;
  reason?: string;
  /** The scenario file that it comes from. */
  file?: string;
  prompts: number;
  stderrBytes: number;
}

export interface Cancellation extends InVersion {
  scenario: string;
  moment: string;
  outcome: "cancelled" | "wrong" | "unanswered" | "raced";
  /** From the cancel to the prompt's response. Null if none came, or only because the harness ended the work. */
  latencyMs: number | null;
  overBudget?: boolean;
  /** Why there is no latency. */
  remark?: string;
  /** Why no answer came, if it was not that the time ran out. */
  cutOffBy?: "exit" | "client";
  stopReason: string | null;
  errorCode?: number;
  modelClosedMs?: number;
  commandGoneMs?: number;
  /** Work that was still going when the harness stopped looking. */
  survived?: ("model" | "command")[];
  /** The harness itself stood still during the measurement. */
  doubtful?: boolean;
  /** The exact point that the cancel was aimed at, such as `tool-end:2 +40ms`. */
  point?: string;
  /** Other scenarios were at work, so the latency is not held to the budget. */
  crowded?: boolean;
  /** The answer broke the schema, or could not be read. */
  invalid?: boolean;
  /** The number of the cancel in its trace. */
  event?: number;
}

/** One turn, cancelled at each of its points. */
export interface CancelMap {
  /** In the order of the turn. A point with no `outcome` had no trial, and `untried` says why, if the sweep got that far. */
  points: (Partial<Cancellation> & { point: string; untried?: Untried })[];
  /** What the map cannot show. */
  remark?: string;
}

export interface StopReasonRow extends InVersion {
  scenario: string;
  modelEnding: string;
  description: string;
  expected: string;
  got: string;
  right: boolean;
  /** The turn was given up while the agent was still trying, so it is not wrong either. */
  unjudged?: boolean;
  /** The number, in its trace, of the event at which the turn ended. */
  event?: number;
}

/** How much a provider's cache could have served. */
export interface CacheUse {
  /** The requests that were set against the one before them in their session. */
  requests: number;
  /** The characters that they sent again, and those of them that came before the first change. */
  repeated: number;
  cacheable: number;
  /** `cacheable` as a part of `repeated`, from 0 to 1. */
  share: number;
}

export interface BaselineEntry {
  rule: string;
  subject: string;
  /** Absent for 1. */
  protocolVersion?: ProtocolVersion;
  /** The client that the entry is for. Without it, the entry is for Desktop and for recordings. */
  client?: ClientName;
  /** The entry covers only this situation. */
  situation?: string;
  /** The entry covers only this symptom. */
  symptom?: string;
  /** The entry covers nothing graver. Without it, the entry also covers whatever its finding explains. */
  severity?: Severity;
  /** The rules whose findings this one may stand for. */
  explains?: string[];
  /** A scenario that shows it. A run that leaves that one out says nothing about the entry. */
  scenario?: string;
  /** Further such scenarios. */
  alsoIn?: string[];
  /** The entry covers only its scenario. */
  scope?: "scenario";
  reason?: string;
}

/** A finding of `--explore`, as a scenario. */
export interface Found extends InVersion {
  rule: string;
  subject: string;
  /** The client that it was found with, if not Desktop. */
  client?: ClientName;
  scenario: string;
  steps: number;
  /** Shrinking came to its end, and not to the end of its time. */
  isMinimal: boolean;
  /** How often those steps were run again, and how often they showed the finding. */
  runs: number;
  recurrences: number;
  /** The scenario's file, and where it was saved. */
  text: string;
  file?: string;
}

export interface Exploration {
  seed: number;
  conversations: number;
  /** How many of the steps that were played had each feature. */
  covered: Record<string, number>;
  /** How many cancels fell into each part of a turn. */
  cancels: Record<string, number>;
  found: Found[];
}

export interface JudgedProtocol {
  version: ProtocolVersion;
  /** A preview may still change. */
  status: "stable" | "preview";
  /** The release whose schema its messages were held to. */
  schema: string;
  cancelMap?: CancelMap;
  /** Absent if no two requests to the scripted model could be compared. */
  promptCache?: CacheUse;
}

/** How the agent fared with one client. */
export interface ClientResult {
  client: ClientName;
  title: string;
  /** The version that its profile stands for. */
  standsFor: string;
  verdict: Verdict;
  /** Whether enough was seen for it to pass. */
  conclusive: boolean;
  /** The causes that hold for it, counted as in the report. */
  errors: number;
  warnings: number;
  known: number;
  /** How many ran as this client. */
  scenarios: number;
}

export interface SnapshotResult {
  file: string;
  /** `unseen`: the run saw none of its facts. `kept`: it was to be written, but the run did not see enough. */
  outcome: "same" | "changed" | "unseen" | "written" | "kept";
  /** How many facts the run saw. */
  facts: number;
  /** What writing it changed, in the form of a finding's `diff`. Absent for a new file. */
  diff?: string[];
}

export interface Report {
  version: 1;
  verdict: Verdict;
  /** The version that was judged, or the lower one if both were. */
  protocolVersion: ProtocolVersion;
  protocols: JudgedProtocol[];
  /** Present if any client other than Desktop was played or recorded. */
  clients?: ClientResult[];
  agent: { name: string; version: string } | null;
  interrupted: boolean;
  /** Present if `--bail` stopped the run: how many scenarios it cut off or did not begin. */
  bailed?: number;
  /** Enough was seen that, with no error finding, the verdict would be `pass`. */
  conclusive: boolean;
  /** Why the run is inconclusive, and anything else that the user should do something about. */
  notices: string[];
  findings: Finding[];
  /** Each finding is in one. New ones come before known ones, notes last, and otherwise the most harmful first. */
  causes: Cause[];
  rules: RuleResult[];
  scenarios: ScenarioResult[];
  cancelBudgetMs: number;
  cancellations: Cancellation[];
  /** Present if `cancel/sweep` ran: the map of `protocolVersion`. */
  cancelMap?: CancelMap;
  stopReasons: StopReasonRow[];
  /** Present if the run's first scenario showed any of it. */
  appetite?: Appetite;
  /** Present after `--explore`. */
  exploration?: Exploration;
  /** Present if the run had a snapshot to compare or to write. */
  snapshot?: SnapshotResult;
  /** Baseline entries which did not occur, though their situation was seen. */
  staleBaseline: BaselineEntry[];
}
