// The mode and the options that the user wants in each new session.

import type { Reply } from "../client/peer.js";
import { choicesOf, optionIdOf } from "../protocol/accessors.js";
import { SETTING_METHODS } from "../protocol/methods.js";
import { UsageError } from "../support/errors.js";
import { asString, dig, type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, didYouMean, show } from "../support/text.js";
import type { Setting } from "./asking.js";
import type { Settings } from "./context.js";
import { AgentFailure } from "./stops.js";

/** A config option of a session. */
export interface ConfigOption {
  id: string;
  category?: string;
  current: unknown;
  /** Empty for a boolean. */
  choices: string[];
}

/** The modes of a session. */
export interface ModeChoice {
  current?: string;
  available: string[];
}

interface Adjustable {
  options: ConfigOption[];
  modes: { current?: string };
  modeChoice: { available: string[] };
  setMode(mode: string): Promise<Reply>;
  setOption(id: string, value: unknown): Promise<Reply>;
}

export function optionsIn(result: JsonObject): ConfigOption[] {
  return objectsAt(result, "configOptions").map((option) => ({
    id: asString(optionIdOf(option)),
    category: stringAt(option, "category"),
    current: option.currentValue,
    choices: choicesOf(option),
  }));
}

/** Whether a request asks for a mode or an option other than the user's. */
export function departsFromChoices(method: string, params: unknown, { mode, set }: Settings): boolean {
  if (!SETTING_METHODS.includes(method)) return false;
  const value = String(dig(params, "modeId") ?? dig(params, "value"));
  const chosen = set[stringAt(params, "configId") ?? ""] ?? mode;
  return chosen === undefined || value !== String(chosen);
}

const offering = (wanted: string, offered: string[]): string =>
  `${didYouMean(wanted, offered)} It offers ${clip(offered.join(", "), 600) || "none"}.`;

export async function applyChoices(session: Adjustable, { mode, set }: Settings): Promise<void> {
  if (mode !== undefined) await selectMode(session, mode);
  for (const [id, value] of Object.entries(set)) await chooseOption(session, id, String(value));
}

/** False if the session does not offer the setting, or refuses it. */
export async function adopt(session: Adjustable, { mode, option }: Setting): Promise<boolean> {
  if (mode !== undefined)
    return session.modeChoice.available.includes(mode) && (await session.setMode(mode)).result !== undefined;
  if (!option) return true;
  return (
    session.options.some(({ id }) => id === option[0]) && (await session.setOption(...option)).result !== undefined
  );
}

async function selectMode(session: Adjustable, mode: string): Promise<void> {
  const offered = session.modeChoice.available;
  const option = session.options.find(({ choices }) => choices.includes(mode));
  const asOption = option ? ` For that value of its option, use --set ${clip(option.id)}=${mode}.` : "";
  if (!offered.includes(mode))
    throw new UsageError(`The agent has no mode ${show(mode)}.${offering(mode, offered)}${asOption}`);
  if (!(await session.setMode(mode)).result) throw new AgentFailure("the mode could not be selected");
  session.modes.current = mode;
  for (const known of session.options) if (known.category === "mode") known.current = mode;
}

async function chooseOption(session: Adjustable, id: string, word: string): Promise<void> {
  const { options, modes } = session;
  const option = options.find((known) => known.id === id);
  if (!option) {
    const ids = options.map((known) => known.id);
    const asMode = id === "mode" && session.modeChoice.available.length > 0 ? " For its modes, use --mode." : "";
    throw new UsageError(`The agent has no config option ${show(id)}.${offering(id, ids)}${asMode}`);
  }
  const isSwitch = typeof option.current === "boolean";
  const offered = isSwitch ? ["true", "false"] : option.choices;
  if (!offered.includes(word))
    throw new UsageError(`The agent's option ${show(id)} has no value ${show(word)}.${offering(word, offered)}`);
  option.current = isSwitch ? word === "true" : word;
  const { result } = await session.setOption(id, option.current);
  if (!result) throw new AgentFailure(`the option ${show(id)} could not be set`);
  // One choice may change what the others offer.
  const latest = optionsIn(result);
  if (latest.length > 0) options.splice(0, options.length, ...latest);
  if (option.category === "mode" && modes.current !== undefined) modes.current = word;
}
