import type { ClientChoice } from "../client/profiles/names.js";
import type { Prompts } from "../drive/context.js";
import type { Scenario } from "../drive/scenario.js";
import type { Rule } from "../judge/engine/rule.js";
import type { Severity } from "../judge/engine/severity.js";
import type { BaselineEntry } from "../judge/results.js";
import type { Service } from "../machine/service.js";
import type { ToolOverrides } from "../model/tools/kinds.js";
import type { ProtocolChoice } from "../protocol/versions.js";
import type { Duration } from "../support/time.js";
import type { Expectations } from "../trace/events.js";

/** What bears on judging. The keys mean what they do in the config file. */
export interface LintOptions {
  /** Warnings fail the run too. */
  strict?: boolean;
  /** By rule id, another severity or `off`. */
  rules?: Record<string, Severity | "off">;
  /** Findings that are known, and so do not fail the run. */
  baseline?: BaselineEntry[];
  /** The file of accepted facts about the agent. A difference from it is an error. */
  snapshot?: string;
  /** Writes what the run saw to `snapshot`, in place of comparing. */
  updateSnapshot?: boolean;
  /** @internal The flags that name the snapshot, and the words of the same command, without and with accepting a change. */
  snapshotWords?: { naming: string[]; repeating: string[]; accepting: string[] };
  /** The longest that the answer to a cancel may take. Setting it makes a slower one an error. */
  cancelBudget?: Duration;
  /** The most that the agent may take where it runs alone. `memory` is text such as `500MB`. */
  budgets?: { startup?: Duration; firstToken?: Duration; memory?: string };
  /** Rules of your own, which join the built-in ones. */
  extraRules?: Rule[];
}

/** What bears on a run. The keys mean what they do in the config file. */
export interface CheckOptions extends LintOptions {
  /** The agent's program and its arguments. */
  command: string[];
  /** The folder that the agent starts in. By default, the current one. */
  folder?: string;
  /** Added to the agent's environment. */
  env?: Record<string, string>;
  /** Files for the agent's new HOME, by their paths. `false` gives it your own HOME. */
  home?: Record<string, string> | false;
  /** Files or folders of your HOME to copy into the new one. */
  copyHome?: string[];
  /** Hosts whose requests pass the gateway, unless they are model calls. */
  allowHosts?: string[];
  /** One fixed port for the scripted model, for an agent that talks to a daemon. */
  modelPort?: number;
  services?: Service[];
  /** @internal Present while they run. Says what has become of one that no longer does. */
  serviceFailure?(): Promise<string | undefined>;
  /** Variables that hold secrets. Each is put in place of its `{NAME}` in `command`, `flags`, `env`, `home`, `set` and `services`. */
  secrets?: string[];
  /** The version to offer. By default 1. */
  protocol?: ProtocolChoice;
  /** The clients to play. By default `desktop`. */
  client?: ClientChoice;
  /** Runs only the scenarios that these ids, suites or globs match. */
  only?: string[];
  skip?: string[];
  /** Adds scenarios that are opt-in. */
  include?: string[];
  /** Plays one part of the run, such as `1/2`. `lint` of all the parts' traces gives the whole report. */
  shard?: string;
  /** The deadline for one reply or turn. */
  timeout?: Duration;
  /** The deadline for `initialize`. */
  startupTimeout?: Duration;
  /** The number of trials of each cancel. */
  repeat?: number;
  /** How many scenarios run at once. */
  jobs?: number;
  /** No two scenarios share a process. */
  isolate?: boolean;
  /** Stops the run as soon as one scenario has failed it. */
  bail?: boolean;
  /**
   * With `true`, the agent must use the scripted model. With `false`, it has its own model, HOME and network.
   * By default `check` offers the scripted model, and `converse` does not.
   */
  scriptedModel?: boolean;
  /** With `reject`, no tool is ever allowed. */
  permissions?: "allow" | "reject";
  /** The id of an auth method to use after `initialize`. */
  authMethod?: string;
  /** The mode to choose in each new session. */
  mode?: string;
  /** Config options to choose in each new session, by id. */
  set?: Record<string, string | boolean>;
  /** The texts that the built-in scenarios send. */
  prompts?: Partial<Prompts>;
  modelTools?: ToolOverrides;
  /** Slash commands that are harmless to run, also with a word after them. */
  slashCommands?: string[];
  /** Lists of arguments. The scenario `config/flags` adds each to the command, and it must make a difference. */
  flags?: string[][];
  expect?: Expectations;
  /** A folder to save each scenario's trace in. */
  traceDir?: string;
  /** Scenario files, as paths or globs from `folder`. */
  scenarios?: string[];
  /** Scenarios of your own, which run after the built-in ones. */
  extraScenarios?: Scenario[];
  /** Stops the run. The report then says that it was interrupted. */
  signal?: AbortSignal;
}
