import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";

const TOOL = { name: "ping", description: "Answers pong.", inputSchema: { type: "object", properties: {} } };

const SERVER_INFO = { name: "acp-check", version: "1" };
/** From this revision on there is no `initialize`, and results say more about themselves. */
const STATELESS_REVISION = "2026-07-28";
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

/** A small MCP server's reply to one message, or nothing for a notification. */
export function answerMcp(message: unknown): JsonObject | undefined {
  if (!isObject(message) || message.id === undefined || message.method === undefined) return undefined;
  const result = resultFor(message);
  const outcome = result
    ? { result: { ...result, resultType: isStateless(message) ? "complete" : undefined } }
    : { error: { code: -32601, message: "Method not found" } };
  return { jsonrpc: "2.0", id: message.id, ...outcome };
}

const isStateless = ({ method, params }: JsonObject): boolean =>
  method === "server/discover" || dig(params, "_meta", "io.modelcontextprotocol/protocolVersion") !== undefined;

export function showsConnection(message: unknown): boolean {
  return ["initialize", "server/discover", "tools/list"].includes(stringAt(message, "method") ?? "");
}

function resultFor(message: JsonObject): JsonObject | undefined {
  const { method, params } = message;
  switch (method) {
    case "initialize":
      return {
        protocolVersion: dig(params, "protocolVersion"),
        capabilities: { tools: {} },
        serverInfo: SERVER_INFO,
      };
    case "server/discover":
      return {
        supportedVersions: [STATELESS_REVISION],
        capabilities: { tools: {} },
        ...UNCACHED,
        _meta: { "io.modelcontextprotocol/serverInfo": SERVER_INFO },
      };
    case "ping":
      return {};
    case "tools/list":
      return { tools: [TOOL], ...(isStateless(message) && UNCACHED) };
    case "tools/call":
      return { content: [{ type: "text", text: "pong" }] };
    default:
      return undefined;
  }
}
