import type { ProtocolVersion } from "../../protocol/versions.js";
import type { Contact } from "../../session/contact.js";
import type { Prefix } from "../../session/types.js";
import type { Appetite, TraceHeader } from "../../trace/events.js";
import type { Doubt } from "../diagnosis/doubts.js";
import type { Progress } from "../diagnosis/progress.js";
import type { Cancellation, CancelMap, Report, ScenarioResult, StopReasonRow } from "../results.js";
import type { Seen } from "../snapshot/facts.js";
import type { RuleFindings } from "./explain.js";

/** What is left of one trace once it has been judged. */
export interface TraceResult extends Progress {
  header: TraceHeader | undefined;
  scenario: ScenarioResult;
  /** The versions of its connections. Only a recording can have two. */
  versions: ProtocolVersion[];
  /** The agent does not have the scenario's version, but this one. */
  speaksOnly: number | undefined;
  /** In the order of the rules that were given. */
  byRule: RuleFindings[];
  agent: Report["agent"];
  /** The agent kept the scenario from going on, which a finding or a doubt accounts for. */
  cutShort: boolean;
  /** `--bail` ended it, so nothing in it counts. */
  bailed: boolean;
  /** A request or a process failed, and so may not have come to a fault that it otherwise shows. */
  hasFailure: boolean;
  /** A limit was reached, or a version agreed on that cannot be judged, and no rule saw what came after. */
  isPartlyUnread: boolean;
  /** What went wrong in it, and what to do about that. */
  doubts: Doubt[];
  contact: Contact;
  cancellations: Cancellation[];
  cancelMap: CancelMap | undefined;
  stopReasons: StopReasonRow[];
  appetite: Appetite;
  prefixes: Pick<Prefix, "shared" | "repeated">[];
  /** Only where the run has a snapshot. */
  seen?: Seen;
}
