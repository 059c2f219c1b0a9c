// Holds each public type to the internal one that a user is really given, so that the two cannot drift.
// A compile error here names the field that the internal type lacks, or has with another type.

import type * as judged from "../judge/engine/rule.js";
import type * as driven from "../scripting.js";
import type * as signals from "../session/signals.js";
import type * as folded from "../session/types.js";
import type * as events from "../trace/events.js";
import type * as outline from "../trace/outline.js";
import type * as view from "./conversation.js";
import type * as payload from "./listeners.js";
import type * as rule from "./rule.js";
import type * as verbs from "./scenario.js";
import type * as trace from "./trace.js";

/** Being assignable is not enough, since that also holds of an optional field that has been renamed. */
type Drift<Public, Internal> = {
  [Key in keyof Public]-?: Key extends keyof Internal ? (Internal[Key] extends Public[Key] ? never : Key) : Key;
}[keyof Public];

type Unshared<A, B> = Exclude<A, B> | Exclude<B, A>;

type None<Keys extends never> = Keys;

type EventName = events.Observation["event"];

type ObservationDrift = {
  [Name in EventName]: Drift<Extract<trace.Observation, { event: Name }>, Extract<events.Observation, { event: Name }>>;
}[EventName];

export type Ties = [
  None<Drift<view.Conversation, folded.Conversation>>,
  None<Drift<view.AgentProcess, folded.AgentProcess>>,
  None<Drift<view.ProcessExit, folded.ProcessExit>>,
  None<Drift<view.ObservedSession, folded.ObservedSession>>,
  None<Drift<view.Exchange, folded.Exchange>>,
  None<Drift<view.Timeout, folded.Timeout>>,
  None<Drift<view.ClientRequest, folded.ClientRequest>>,
  None<Drift<view.Turn, folded.Turn>>,
  None<Drift<view.Cancel, folded.Cancel>>,
  None<Drift<view.ToolCall, folded.ToolCall>>,
  None<Drift<view.Permission, folded.Permission>>,
  None<Drift<view.ModelCall, folded.ModelCall>>,
  None<Drift<view.Effect, folded.Effect>>,
  None<Drift<view.Restore, folded.Restore>>,
  None<Drift<view.Replayed, folded.Replayed>>,
  None<Unshared<keyof payload.Listeners, keyof signals.Signals>>,
  // A listener goes the other way, from the user to us.
  None<Drift<signals.Listeners, payload.Listeners>>,
  None<Drift<payload.AgentMessage, signals.AgentMessage>>,
  None<Drift<payload.Update, signals.Update>>,
  None<Drift<payload.ToolEvent, signals.ToolEvent>>,
  None<Drift<payload.TerminalEvent, signals.TerminalEvent>>,
  None<Drift<payload.Terminal, folded.Terminal>>,
  None<Drift<payload.StateEvent, signals.StateEvent>>,
  None<Drift<payload.WorkState, folded.WorkState>>,
  None<Drift<payload.AgentRequest, signals.AgentRequest>>,
  None<Drift<payload.ClientAnswer, signals.Signals["answer"]>>,
  None<Drift<payload.StrayReply, signals.StrayReply>>,
  None<Drift<payload.OddLine, signals.Signals["oddLine" | "badLine"]>>,
  None<Drift<payload.ModelRequest, signals.ModelRequest>>,
  None<Drift<trace.TraceHeader, events.TraceHeader>>,
  None<Drift<trace.WireEvent, events.WireEvent>>,
  None<Unshared<trace.Observation["event"], EventName>>,
  None<ObservationDrift>,
  None<Drift<trace.ModelCallFacts, events.ModelRequestEvent>>,
  None<Drift<trace.ServedReply, outline.ServedReply>>,
  None<Drift<trace.ServedCall, outline.ServedCall>>,
  None<Drift<trace.MessageOutline, outline.MessageOutline>>,
  None<Drift<trace.PartOutline, outline.PartOutline>>,
  None<Drift<trace.ToolOutline, outline.ToolOutline>>,
  None<Drift<Omit<judged.Rule, "isolated">, rule.Rule>>,
  None<Exclude<keyof rule.Rule, keyof judged.Rule>>,
  None<Drift<rule.RuleContext, judged.RuleContext>>,
  None<Drift<rule.Fault, judged.Violation>>,
  None<Drift<driven.Scenario, verbs.Scenario>>,
  None<Drift<verbs.Driver, driven.Driver>>,
  None<Drift<verbs.Connection, driven.Connection>>,
  None<Drift<verbs.Session, driven.Session>>,
  None<Drift<verbs.ModeChoice, driven.Session["modeChoice"]>>,
  None<Drift<verbs.RunningTurn, driven.RunningTurn>>,
];
