import type { ClientChoice } from "../client/profiles/names.js";
import type { ClientProfile } from "../client/profiles/profile.js";
import type { ToolKind } from "../model/tools/kinds.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Wear } from "../run/pool/wear.js";
import type { SnapshotRole, Stage } from "../trace/events.js";

/** What is known of a scenario without running it. */
export interface ScenarioInfo {
  /** `suite/slug` */
  id: string;
  summary: string;
  /**
   * The file of the user's that its steps come from.
   * @internal
   */
  file?: string;
  /**
   * The user wrote it, so it may allow any tool and change any setting.
   * @internal
   */
  isUsers?: boolean;
  /**
   * Its part in a snapshot. The `portrait` meets the agent as it comes, and shows what it offers and what it sends its
   * model. An `extra` is opt-in where there is no snapshot, and its calls are told one by one. So is a `hardship`, which no
   * rule judges, since an agent may rightly give up in it. With `none`, timing decides what it shows.
   * @internal
   */
  inSnapshot?: SnapshotRole;
  /** How far the agent must get for the scenario to make sense. By default, through a turn. */
  needs?: Stage;
  /** The one version of the protocol that it belongs to. By default it runs in each. */
  protocolVersion?: ProtocolVersion;
  /** The clients that it is played as, whichever the run has. By default it is played as each of the run's. */
  client?: ClientChoice;
  /**
   * Only these of the run's clients play it.
   * @internal
   */
  isFor?(client: ClientProfile): boolean;
  /**
   * Where a run has several clients, each plays it, or each that may run commands otherwise than the first.
   * By default only the first does.
   * @internal
   */
  variesWith?: "client" | "terminal";
  /** Agent capabilities, by their dotted paths in v1, of which the agent must advertise at least one. */
  features?: string[];
  /** The scenario makes no sense without the scripted model. */
  needsModel?: boolean;
  /** It plays one way if the agent uses the scripted model and another if not, so that is found out first. */
  adaptsToModel?: boolean;
  /** It does not apply to an agent that offers the scripted model no such tools. Of an inner list, any one will do. */
  needsTools?: (ToolKind | ToolKind[])[];
  /**
   * It does not apply unless the config has `flags`.
   * @internal
   */
  needsFlags?: boolean;
  /** It allows a tool, so it is not exercised under `--permissions reject`. */
  needsAllow?: boolean;
  /**
   * It is about permission requests, so the agent is put into a setting in which it asks, if it does not start in one.
   * @internal
   */
  needsAsking?: boolean;
  /**
   * It changes a mode or an option, so it runs by itself where all scenarios have the same HOME.
   * @internal
   */
  changesSettings?: boolean;
  /**
   * Its sessions get a `cwd` that is a symbolic link to the workspace.
   * @internal
   */
  throughLink?: boolean;
  /**
   * About how many prompts it sends with no scripted model, apart from its trials, which `--repeat` sets.
   * @internal
   */
  cost?: { prompts: number; trials?: number };
  /** It runs only when it is named in full, or included. */
  optIn?: boolean;
  /** The agent may store what it does for good, so it is opt-in where the agent has your own HOME. */
  needsOwnHome?: boolean;
  /**
   * For an agent that is dear to start. With `shared`, the scenario may get a process that another has used, and
   * may pass it on; with `last`, it may get one, but nobody gets it afterwards. By default it has its own.
   */
  process?: "shared" | "last";
  /**
   * Goes beyond `process`, where there is no snapshot: how worn a process it can use, and how it leaves one.
   * One that leaves it `changed` puts back each setting that it changes.
   * @internal
   */
  wear?: { takes?: Wear; leaves?: Wear };
  /**
   * About how long it keeps a machine busy, against 1 for most. Shards are weighed by this.
   * @internal
   */
  weight?: number;
  /**
   * After a run's first scenario, those with the most of this start first. By default 0.
   * @internal
   */
  lead?: number;
}
