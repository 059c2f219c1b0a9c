import type { JsonObject } from "../support/json.js";
import { isOn } from "./accessors.js";

/** The methods that an agent need not have, each with the capability that advertises it. */
export const OPTIONAL_METHODS: ReadonlyMap<string, string> = new Map([
  ["session/load", "loadSession"],
  ["session/resume", "sessionCapabilities.resume"],
  ["session/list", "sessionCapabilities.list"],
  ["session/close", "sessionCapabilities.close"],
  ["session/delete", "sessionCapabilities.delete"],
  ["session/set_title", "sessionCapabilities.title"],
  ["auth/status", "auth.status"],
  ["logout", "auth.logout"],
  ["auth/logout", "auth.logout"],
]);

/** What comes between an agent's start and its first prompt. */
export const SETUP_METHODS: readonly string[] = ["initialize", "authenticate", "auth/login", "session/new"];

export const SETTING_METHODS: readonly string[] = ["session/set_mode", "session/set_config_option"];

export const STOP_REASONS: readonly string[] = ["end_turn", "max_tokens", "max_turn_requests", "refusal", "cancelled"];

/** Stands for the stop reason of a turn that ended without one, as it may in v2. */
export const NO_STOP_REASON = "none";

export const isLogin = (method: unknown): boolean => method === "authenticate" || method === "auth/login";
export const isLogout = (method: unknown): boolean => method === "logout" || method === "auth/logout";
export const isAuthStatus = (method: unknown): boolean => method === "auth/status" || method === "auth/status_update";

/** The fields of an account in an auth status that a client should not log. */
export const PERSONAL_FIELDS = ["name", "email", "organization"];

/** Whether a request takes up a session and asks for its history. */
export const asksForReplay = ({ method, params }: { method: string; params: JsonObject }): boolean =>
  method === "session/load" || (method === "session/resume" && params.replayFrom != null);

export const endsSession = (method: string): boolean => method === "session/close" || method === "session/delete";

export const isItemCancel = (method: string): boolean => method === "tool_call/cancel" || method === "terminal/cancel";

export const isRestore = (method: string): boolean => method === "session/load" || method === "session/resume";

export function advertises(features: unknown, method: string): boolean {
  const capability = OPTIONAL_METHODS.get(method);
  return capability !== undefined && isOn(features, capability);
}

/** The usual name of the slash command that shortens the context. The protocol has no method for that. */
export const COMPACT_COMMAND = "compact";

/** Slash commands that only show something. */
export const HARMLESS_COMMANDS = ["help", "status", "usage", "context", "cost"];
