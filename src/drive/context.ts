import type { ChosenOption, PermissionAnswer } from "../client/permissions.js";
import type { ClientProfile } from "../client/profiles/profile.js";
import type { FormAnswer } from "../client/services/forms.js";
import type { Recipe } from "../machine/agent/launch.js";
import type { Service } from "../machine/service.js";
import type { Hand } from "../model/hand.js";
import type { KnownShapes } from "../model/shapes.js";
import type { ModelUse } from "../model/slips.js";
import type { ToolOverrides } from "../model/tools/kinds.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Deadlines } from "../run/pool/deadlines.js";
import type { Place } from "../run/pool/place.js";
import type { FoldState } from "../session/fold-state.js";
import type { Conversation } from "../session/types.js";
import type { JsonObject } from "../support/json.js";
import type { Emit, Expectations, Proven } from "../trace/events.js";
import type { Setting } from "./asking.js";
import type { Surroundings } from "./surroundings.js";

/** The texts that the built-in scenarios send. */
export interface Prompts {
  text: string;
  long: string;
  /** By default, a request to run the harness's own harmless command. */
  tool?: string;
}

/** The user's choices that bear on driving. */
export interface Settings {
  recipe: Recipe;
  client: ClientProfile;
  protocolVersion: ProtocolVersion;
  timeoutMs: number;
  startupTimeoutMs: number;
  cancelBudgetMs?: number;
  /** For the exit after stdin closes, if not the usual time. */
  exitWaitMs?: number;
  repeat?: number;
  /** The agent is offered the scripted model, and is behind the gateway. */
  scriptedModel: boolean;
  /** The user did not ask for it, so an agent that needs no model may do without. */
  mayLackModel: boolean;
  allowHosts: string[];
  modelPort?: number;
  mayAllow: boolean;
  authMethod?: string;
  mode?: string;
  set: Record<string, string | boolean>;
  prompts: Prompts;
  modelTools: ToolOverrides;
  slashCommands: string[];
  flags: string[][];
  services: Service[];
  /** The values of the variables that the user lists as secrets. */
  secrets: string[];
  expect?: Expectations;
  /** A folder of the user's to serve as `cwd`, in place of a temporary one. */
  workspace?: string;
  hand?: Hand;
  person?: Person;
}

/** Someone who leads the conversation by hand, and answers the agent in place of the turns' own policies. */
export interface Person {
  decide(request: JsonObject): Promise<PermissionAnswer | ChosenOption>;
  fillIn(form: JsonObject): Promise<FormAnswer>;
}

/** What earlier scenarios learnt, so that one which does not apply starts no process. */
export interface AgentFacts extends ModelUse {
  initializeResult?: JsonObject;
  session?: JsonObject;
  /** Set once a turn has ended by itself, which shows whether the agent uses the scripted model. */
  sawTurn?: boolean;
  /** Whether it asks permission for a job in the setting in which it starts, if a scenario is finding that out. */
  asksAsItStarts?: Promise<boolean>;
  /** The one search for a setting in which it asks, once that has begun. */
  askingSearch?: Promise<Setting | undefined>;
  /** The run's first turn did without the scripted model, so any further prompt may go to a real one. */
  missedModel?: boolean;
  /** A prompt failed before any had worked. A plain one shows whether that was down to the set-up. */
  needsControlTurn?: boolean;
  /** There were signs that it did. */
  mayHavePaid?: boolean;
  /** The run's first turn did without any model, so the rest is played without one. */
  hasNoModel?: boolean;
}

export const isSettled = ({ tools, hasNoModel }: AgentFacts): boolean => tools !== undefined || hasNoModel === true;

export function servesModel({ settings, agentFacts }: Pick<DriveContext, "settings" | "agentFacts">): boolean {
  return settings.scriptedModel && !agentFacts.hasNoModel;
}

/** A fixed port is for a daemon, whose HOME is not ours. */
export const throwsHomeAway = ({ recipe, modelPort }: Settings): boolean =>
  recipe.home !== undefined && modelPort === undefined;

export const MISSED_MODEL = "the first turn did not use the scripted model, so nothing more was sent";

/** A request that came late may have shown since that the agent does use the scripted model. */
export const wentPastModel = ({ missedModel, tools }: AgentFacts): boolean => missedModel === true && !tools;

export function provenBy({ tools, sawTurn }: AgentFacts): Proven | undefined {
  if (tools) return "model";
  return sawTurn ? "turn" : undefined;
}

/** What the run gives to one scenario's driver. */
export interface DriveContext {
  scenarioId: string;
  /** See `ScenarioInfo`. */
  isUsers?: boolean;
  /** Whether it may do what the agent may store: its HOME is thrown away, or the user wrote or named it. */
  mayChangeSettings: boolean;
  settings: Settings;
  agentFacts: AgentFacts;
  shapes: KnownShapes;
  /** Ends the scenario for a slip of the scripted model, so that it is played again. False if it will not be. */
  playAgain(): boolean;
  surroundings: Surroundings;
  deadlines: Deadlines;
  machine: Omit<Place<never>, "enter" | "handOver">;
  /** Called when the scenario has been played, and before its process is passed on or ended. */
  onPlayed?(conversation: Conversation): void;
  /** Absent where the user's choices leave no room for one. Gives nothing if the agent is to be left as it starts. */
  searchForAsking?(): Promise<Setting | undefined>;
  /** What that search found, in a scenario that needs it. */
  asking?: Setting;
  /** It takes each event as that is emitted. */
  fold: Pick<FoldState, "conversation" | "subscribe">;
  emitFor(process: number): Emit;
  /** Ends the run for a fault of the harness that no scenario is waiting on. */
  fail(error: unknown): void;
}
