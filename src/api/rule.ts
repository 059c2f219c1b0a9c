// A user's rule. The built-in ones are written against src/judge/engine/rule.ts, which sees more of a conversation.
import type { RuleInfo } from "../judge/engine/rule.js";
import type { Severity } from "../judge/engine/severity.js";
import type { Conversation, Excerpt, Exchange } from "./conversation.js";
import type { Listeners } from "./listeners.js";

/** A check that watches every trace. */
export interface Rule extends RuleInfo {
  /** Why the rule was not exercised, when it neither passed nor reported. */
  unexercised?: string;
  /** The rule can only be judged with the scripted model. */
  needsModel?: boolean;
  /** The agent capability, by its dotted path in v1, without which the rule does not apply. */
  feature?: string;
  /** @deprecated It has no effect on a rule of your own. Link to what the rule rests on with `source`. */
  covers?: string[];
  /** Called once for each trace, so a rule keeps its state in here. */
  create(context: RuleContext): Listeners;
}

/** What a rule speaks through. Its functions can be destructured. */
export interface RuleContext {
  /** The rule's own copy, which grows as the trace is read. */
  readonly conversation: Conversation;
  /** The rule met its situation and the agent did right. */
  pass(): void;
  /** The agent did wrong. Faults with one subject make one finding. */
  report(fault: Fault): void;
  /** Gives a closer reason than the rule's `unexercised` for why it could not be judged. */
  notExercised(reason: string): void;
  /** Says why the rule makes no sense for this agent. */
  notApplicable(reason: string): void;
  /** The event being handled. */
  here(): Excerpt;
}

/** Something that the agent did wrong. */
export interface Fault {
  /** Says which fault this is, the same way in every run. Baselines are keyed by it. */
  subject: string;
  /** What the agent did. */
  message: string;
  /** By default, the rule's. */
  severity?: Severity;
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
}

/** Gives a rule its types. */
export function defineRule(rule: Rule): Rule {
  return rule;
}
