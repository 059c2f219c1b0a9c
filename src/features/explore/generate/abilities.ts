import type { AgentFacts, Settings } from "../../../drive/context.js";
import { RESTORE_FEATURES } from "../../../drive/steps/sessions.js";
import { findTool } from "../../../model/tools/kinds.js";
import {
  choicesOf,
  choosesModel,
  currentModeIn,
  isOn,
  modeIdsOf,
  modeOptionOf,
  optionIdOf,
  soundsReadOnly,
} from "../../../protocol/accessors.js";
import { agentFeaturesOf } from "../../../protocol/handshake.js";
import { asString, objectsAt } from "../../../support/json.js";

/** What a client may legally, and harmlessly, do with this agent. */
export interface Abilities {
  hasShell: boolean;
  mayAllow: boolean;
  canList: boolean;
  /** Only a client that has the habit does. */
  promptsBehindStop?: boolean;
  restarts: ("load" | "resume")[];
  choices: Record<string, string | boolean>[];
  /** The mode that sessions start in, and one that changes nothing. Any other may switch permissions off. */
  modes?: { own: string; readOnly: string };
}

export function abilitiesOf(
  { initializeResult, session: opened, tools = [] }: AgentFacts,
  settings: Settings,
): Abilities {
  const supports = (feature: string): boolean => isOn(agentFeaturesOf(initializeResult ?? {}), feature);
  // The agent may store a setting in the user's own HOME.
  const session = settings.recipe.home && opened;
  const modeOption = modeOptionOf(session);
  const chosen = modeOption && settings.set[asString(optionIdOf(modeOption))];
  const own = typeof chosen === "string" ? chosen : (settings.mode ?? currentModeIn(session));
  const readOnly = (modeOption ? choicesOf(modeOption) : modeIdsOf(session?.modes)).find(soundsReadOnly);
  // Another model may be served from elsewhere.
  const options = objectsAt(session, "configOptions").filter(
    (option) => option !== modeOption && !choosesModel(option),
  );
  return {
    hasShell: findTool("shell", tools, settings.modelTools) !== undefined,
    mayAllow: settings.mayAllow,
    canList: supports("sessionCapabilities.list"),
    promptsBehindStop: settings.client.habits.includes("prompt-behind-stop"),
    restarts: (["load", "resume"] as const).filter((how) => supports(RESTORE_FEATURES[how])),
    choices: options.flatMap((option) =>
      (typeof option.currentValue === "boolean" ? [true, false] : choicesOf(option)).map((value) => ({
        [asString(optionIdOf(option))]: value,
      })),
    ),
    modes: own !== undefined && readOnly !== undefined && !soundsReadOnly(own) ? { own, readOnly } : undefined,
  };
}
