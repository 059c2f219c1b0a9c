import { isAbsolutePath, isAdvertisedContent, isFinal, isOn, optionIdOf } from "../../protocol/accessors.js";
import { isItemCancel } from "../../protocol/methods.js";
import type { Mistake } from "../../protocol/probes.js";
import { GONE_METHODS } from "../../protocol/v2/requests.js";
import { asString, objectsAt, stringAt } from "../../support/json.js";
import type { ClientRequest, ObservedSession, Terminal, ToolCall } from "../types.js";
import { itemNamed, keyCancelledBy } from "./items.js";

export const hasEnded = (item: Terminal | ToolCall): boolean =>
  "status" in item ? isFinal(item.status) : item.exitedAt !== undefined;

export const isCancellable = (item: Terminal | ToolCall): boolean => item.canCancel === true && !hasEnded(item);

/** The oldest item of a session that the client may cancel. */
export function cancellableIn(session: ObservedSession | undefined): Terminal | ToolCall | undefined {
  const items = session ? [...session.terminals.values(), ...session.toolCalls.values()] : [];
  return items.filter(isCancellable).sort((a, b) => a.at.event - b.at.event)[0];
}

/** The item that a `tool_call/cancel` or a `terminal/cancel` names, in a session or in a child. */
export function itemCancelledBy(request: ClientRequest): Terminal | ToolCall | undefined {
  const session = request.connection.sessions.get(stringAt(request.params, "sessionId") ?? "");
  return session && itemNamed(session, keyCancelledBy(request));
}

/** What a well-formed request plainly gets wrong by the rules of v2. */
export function mistakeInV2(request: ClientRequest): Mistake | undefined {
  const { method, params, connection, session } = request;
  if (GONE_METHODS.includes(method)) return "unknown-method";
  const paths = [params.cwd, params.additionalDirectories].flat();
  if (paths.some((path) => typeof path === "string" && !isAbsolutePath(path))) return "relative-path";
  const servers = objectsAt(params, "mcpServers");
  if (servers.some(({ type }) => !isOn(connection.features, `mcpCapabilities.${type}`)))
    return "unadvertised-transport";
  if (new Set(servers.map(({ name }) => name)).size < servers.length) return "mcp-names";
  if (params.replayFrom != null && stringAt(params, "replayFrom", "type") !== "start") return "unknown-replay";
  const isOwed = (type: string): boolean =>
    type === "text" || type === "resource_link" || isAdvertisedContent(connection.features, type);
  if (!objectsAt(params, "prompt").every(({ type }) => isOwed(asString(type)))) return "unadvertised-content";
  if (method === "session/set_config_option" && session) {
    const options = objectsAt(session.settings, "configOptions");
    if (!options.some((option) => optionIdOf(option) === params.configId)) return "unknown-option";
  }
  if (!isItemCancel(method)) return undefined;
  const item = itemCancelledBy(request);
  return item && isCancellable(item) ? undefined : "not-cancellable";
}
