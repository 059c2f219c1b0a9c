// All that the package exports. scripts/declarations.js works the public types out from it.
// The SDK's types need this library, whatever target a user compiles for.
/// <reference lib="esnext.disposable" preserve="true" />
export type { ClientCapabilities, ContentBlock, McpServer } from "@agentclientprotocol/sdk";
export { type ConverseResult, check, converse, lint } from "./api.js";
export type { Reply } from "./client/peer.js";
export type { PermissionAnswer } from "./client/permissions.js";
export type { ClientChoice, ClientName } from "./client/profiles/names.js";
export type { FormAnswer } from "./client/services/forms.js";
export type { Connection, InitializeOptions, Session } from "./drive/connection.js";
export type { Prompts } from "./drive/context.js";
export type { Driver } from "./drive/driver.js";
export type { Job, JobOptions } from "./drive/job.js";
export type { Moment, MomentName } from "./drive/moments.js";
export type { RequestOptions } from "./drive/request-options.js";
export { defineScenario, type Scenario } from "./drive/scenario.js";
export type { ScenarioInfo } from "./drive/scenario-info.js";
export type { ConfigOption, ModeChoice } from "./drive/session-choices.js";
export type { RunningTurn } from "./drive/turn.js";
export type { TurnResult } from "./drive/turn-log.js";
export type { CancelOptions, FormPolicy, PermissionPolicy, PromptOptions } from "./drive/turn-options.js";
export {
  defineRule,
  type Rule,
  type RuleContext,
  type RuleInfo,
  type Violation as Fault,
} from "./judge/engine/rule.js";
export type { Rank, Severity } from "./judge/engine/severity.js";
export type * from "./judge/results.js";
export type { McpKind } from "./machine/mcp/servers.js";
export type { Service } from "./machine/service.js";
export type { ModelStep, NamedCall } from "./model/step.js";
export type { ToolKind, ToolOverrides } from "./model/tools/kinds.js";
export type { RpcError } from "./protocol/jsonrpc.js";
export type { MessageKind } from "./protocol/message.js";
export type { SchemaProblem } from "./protocol/validate.js";
export type { ProtocolChoice, ProtocolVersion } from "./protocol/versions.js";
export type { CheckOptions, LintOptions } from "./run/options.js";
export type {
  AgentMessage,
  AgentRequest,
  ClientAnswer,
  Listeners,
  ModelRequest,
  OddLine,
  StateEvent,
  StrayReply,
  TerminalEvent,
  ToolEvent,
  Update,
} from "./session/signals.js";
export type {
  AgentProcess,
  Answer,
  Cancel,
  ClientRequest,
  Conversation,
  Effect,
  Ending,
  Evidence,
  Excerpt,
  Exchange,
  ModelCall,
  ObservedSession,
  Permission,
  ProcessExit,
  Terminal,
  Timeout,
  ToolCall,
  Turn,
  WorkState,
} from "./session/types.js";
export { UsageError } from "./support/errors.js";
export type { JsonObject } from "./support/json.js";
export type { Duration } from "./support/time.js";
export type { TraceBuilders } from "./testing/builders.js";
export { traceV1, traceV2 } from "./testing/builders.js";
export type * from "./testing/cases.js";
export { type RuleTest, ruleTests, testRule } from "./testing/rule-tests.js";
export type { TracePart } from "./testing/trace-parts.js";
export type {
  Appetite,
  Budgets,
  EffectState,
  Expectations,
  McpState,
  ModelRequestEvent as ModelCallFacts,
  Observation,
  Side,
  Skipped,
  Stage,
  TraceHeader,
  Untried,
  WireEvent,
} from "./trace/events.js";
export type {
  Form,
  MessageOutline,
  PartKind,
  PartOutline,
  PlanStatus,
  Role,
  ServedCall,
  ServedReply,
  TokenCounts,
  ToolOutline,
} from "./trace/outline.js";
