import { isOn } from "./accessors.js";

/** The methods that an agent need not have, each with the capability that advertises it. */
export const OPTIONAL_METHODS: ReadonlyMap<string, string> = new Map([
  ["session/load", "loadSession"],
  ["session/resume", "sessionCapabilities.resume"],
  ["session/list", "sessionCapabilities.list"],
  ["session/close", "sessionCapabilities.close"],
  ["session/delete", "sessionCapabilities.delete"],
  ["logout", "auth.logout"],
]);

/** What comes between an agent's start and its first prompt. */
export const SETUP_METHODS: readonly string[] = ["initialize", "authenticate", "session/new"];

export const SETTING_METHODS: readonly string[] = ["session/set_mode", "session/set_config_option"];

export const STOP_REASONS: readonly string[] = ["end_turn", "max_tokens", "max_turn_requests", "refusal", "cancelled"];

export const isRestore = (method: string): boolean => method === "session/load" || method === "session/resume";

export function advertises(agentCapabilities: unknown, method: string): boolean {
  const capability = OPTIONAL_METHODS.get(method);
  return capability !== undefined && isOn(agentCapabilities, capability);
}

/** Slash commands that only show something. */
export const HARMLESS_COMMANDS = ["help", "status", "usage", "context", "cost"];
