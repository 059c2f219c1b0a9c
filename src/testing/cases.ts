// What a rule's test says.

import type { Severity } from "../judge/engine/severity.js";
import type { TraceHeader } from "../trace/events.js";
import type { TracePart } from "./trace-parts.js";

/** The cases of one rule. It needs at least one in each of the first three lists. */
export interface RuleCases {
  /** The rule calls `pass`. */
  passes: readonly RuleCase[];
  /** The rule finds exactly what the case lists. */
  fails: readonly FailingCase[];
  /** The rule has nothing to judge, and so must not pass. */
  unexercised: readonly SkippedCase[];
  /** The rule makes no sense for the agent. */
  notApplicable?: readonly SkippedCase[];
}

/** One trace to judge. */
export interface RuleCase {
  /** For the test's title. By default, its subjects or its place in its list. */
  name?: string;
  trace: TracePart;
  /** With a `scenario`, the trace is judged as that scenario's. By default it is judged as a recording. */
  header?: Partial<TraceHeader>;
  /** Every finding of the rule, in any order. A string is a subject. Outside `fails`, only notes can be found. */
  findings?: readonly (string | ExpectedFinding)[];
}

/** A trace in which the agent does wrong. */
export interface FailingCase extends RuleCase {
  findings: readonly (string | ExpectedFinding)[];
}

/** A trace of which the rule says nothing. */
export interface SkippedCase extends RuleCase {
  /** The whole reason that a report would give, or a pattern for it. */
  reason?: string | RegExp;
}

/** What one finding must be. */
export interface ExpectedFinding {
  subject: string;
  /** By default it is not checked. */
  severity?: Severity;
  /** The whole message, or a pattern for it. */
  message?: string | RegExp;
  /** The whole fix, or a pattern for it. */
  fix?: string | RegExp;
  /** The JSON pointers to what is at fault, in any order. */
  fields?: readonly string[];
}
