import { isObject, type JsonObject } from "../../support/json.js";

const RENAMED = new Map([
  ["authenticate", "auth/login"],
  ["logout", "auth/logout"],
  ["session/load", "session/resume"],
]);

/** The methods of v1 that an agent does not have in v2. */
export const GONE_METHODS: readonly string[] = [...RENAMED.keys(), "session/set_mode"];

/** Scenarios write their requests once, as in v1. This gives the request of v2 that means the same. */
export function requestInV2(method: string, given: unknown): [method: string, params: unknown] {
  if (!isObject(given)) return [RENAMED.get(method) ?? method, given];
  const params: JsonObject = { ...given };
  if (method === "session/load") params.replayFrom = { type: "start" };
  if (method === "session/set_config_option") params.type ??= "id";
  if (Array.isArray(params.mcpServers))
    params.mcpServers = params.mcpServers.map((server) => ({ type: "stdio", ...server }));
  return [RENAMED.get(method) ?? method, params];
}
