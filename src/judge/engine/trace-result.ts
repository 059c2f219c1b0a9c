import type { ProtocolVersion } from "../../protocol/versions.js";
import type { TraceHeader } from "../../trace/events.js";
import type { Contact } from "../diagnosis/contact.js";
import type { Obstacle } from "../diagnosis/obstacle.js";
import type { Progress } from "../diagnosis/progress.js";
import type { Remarks } from "../diagnosis/remarks.js";
import type { Cancellation, CancelMap, Report, ScenarioResult, StopReasonRow } from "../results.js";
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
  spawned: boolean;
  /** What kept it from a working turn, if the run had not seen one before. */
  obstacle: Obstacle | undefined;
  /** The agent kept the scenario from going on, which a finding or a doubt accounts for. */
  cutShort: boolean;
  /** Why the trace could not be judged whole. */
  unjudged: string | undefined;
  /** What went wrong in it that is no finding, and what to do about that. */
  doubts: string[];
  /** What the harness refused, left out or chose in it. */
  remarks: Remarks;
  contact: Contact;
  cancellations: Cancellation[];
  cancelMap: CancelMap | undefined;
  stopReasons: StopReasonRow[];
}
