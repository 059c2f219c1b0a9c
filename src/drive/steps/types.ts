// A scenario as data. acp-check.scenario.schema.json says the same to editors, and describes each key.

import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { PermissionAnswer } from "../../client/permissions.js";
import type { ClientChoice } from "../../client/profiles/names.js";
import type { FormAnswer } from "../../client/services/forms.js";
import type { ModelStep } from "../../model/step.js";
import type { ToolKind } from "../../model/tools/kinds.js";
import type { JsonObject } from "../../support/json.js";
import type { Job } from "../job.js";
import type { Moment } from "../moments.js";

export type JobKind = "quick" | "brief" | "long" | "failing" | "verbose" | "silent" | "binary" | { argument: string };

export interface ScriptedReply extends ModelStep {
  delegate?: { task: string; model?: ScriptedReply | ScriptedReply[] };
  /** Calls the agent's shell tool with a harmless command of the harness, or with each of a list. */
  job?: JobKind | JobKind[];
}

export interface CancelPoint {
  at: Moment;
  after?: string;
  /** Cancels here if this comes first. */
  latest?: Moment;
  times?: number;
  /** The subject of its findings. By default that is the part of the turn in which it fell. */
  name?: string;
}

/** A regular expression. */
export interface TextPattern {
  matches: string;
}

type TextCondition = string | { matches?: string; not?: string | TextPattern | (string | TextPattern)[] };

/** What a text must hold, match or lack. All of a list must be true. */
export type ExpectedText = TextCondition | TextCondition[];

export type ErrorExpectation = boolean | { code?: number; message?: ExpectedText };

export interface TurnExpectations {
  stopReason?: string;
  error?: ErrorExpectation;
  permissionRequests?: number;
  permissions?: JsonObject[];
  text?: ExpectedText;
  updates?: JsonObject[];
  within?: string;
  cancelWithin?: string;
  commandStopped?: true;
  files?: Record<string, boolean | ExpectedText>;
  modelSees?: ExpectedText;
}

export interface ReplyExpectations {
  result?: JsonObject;
  error?: ErrorExpectation;
}

interface InSession {
  session?: string;
}

export interface PromptStep extends InSession {
  prompt: string | ContentBlock[];
  meta?: JsonObject;
  model?: ScriptedReply | ScriptedReply[];
  permission?: PermissionAnswer | PermissionAnswer[];
  form?: FormAnswer;
  /** Files of the workspace. A built-in step may also name a job that its prompt asks for. */
  watch?: (string | Job)[];
  /** With no `at`, it is sent in the middle of a held reply. */
  cancel?: Moment | Partial<CancelPoint>;
  /** Plays the cancelled turn as this many trials, unless `--repeat` says otherwise. */
  repeat?: number;
  during?: { at?: Moment; steps: Step[] };
  /** Steps that follow the cancel at once, with no wait for its answer. */
  behindCancel?: Step[];
  expect?: TurnExpectations;
}

export interface FileStep {
  file: string;
  text?: string;
  base64?: string;
  /** Absolute, once the scenario has been read from its file. */
  from?: string;
  unsaved?: string;
}

/** Only a user writes one. */
export interface RunStep {
  run: string[];
  /** The scenario file's, once it has been read from there. */
  folder?: string;
}

export type Step =
  | PromptStep
  | { open: string; params?: JsonObject }
  | { restart: "load" | "resume" }
  | ({ set: Record<string, string | boolean>; ifOffered?: boolean } & InSession)
  | ({ mode: string; ifOffered?: boolean } & InSession)
  | FileStep
  | RunStep
  | ({ request: string; params?: JsonObject; expect?: ReplyExpectations } & InSession)
  | ({ notify: string; params?: JsonObject } & InSession)
  | { wait: string };

export interface ScenarioData {
  id: string;
  summary?: string;
  client?: ClientChoice;
  /** Without these the scenario does not apply. By default, `model` is true if any step speaks of the model. */
  needs?: { model?: boolean; tools?: ToolKind[]; features?: string[] };
  steps: Step[];
}

/** The session of a step that names none. */
export const MAIN = "main";

/** A plain turn, which shows whether a session still works. */
export const CHAT: PromptStep = { prompt: "{textPrompt} {mark}", model: { say: "Here is the answer. {mark}" } };
