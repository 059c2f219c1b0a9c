import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";
import { marksIn } from "../../trace/marks.js";

/** The marks by which one server's tool, and its result, are followed. */
export interface McpMarks {
  tool: string;
  result: string;
}

const PING = { name: "ping", description: "Answers pong.", inputSchema: { type: "object", properties: {} } };
const QUERY = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };

const SERVER_INFO = { name: "acp-check", version: "1" };
/** From this revision on there is no `initialize`, and results say more about themselves. */
const STATELESS_REVISION = "2026-07-28";
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

/** A small MCP server's reply to one message, or nothing for a notification. */
export function answerMcp(message: unknown, marks: McpMarks): JsonObject | undefined {
  if (!isObject(message) || message.id === undefined || message.method === undefined) return undefined;
  const result = resultFor(message, marks);
  const outcome = result
    ? { result: { ...result, resultType: isStateless(message) ? "complete" : undefined } }
    : { error: { code: -32601, message: "Method not found" } };
  return { jsonrpc: "2.0", id: message.id, ...outcome };
}

const isStateless = ({ method, params }: JsonObject): boolean =>
  method === "server/discover" || dig(params, "_meta", "io.modelcontextprotocol/protocolVersion") !== undefined;

/** What a message shows of the agent's use of the server: that it has connected, or the marks of a call. */
export function factsIn(message: unknown): string[] {
  const method = stringAt(message, "method") ?? "";
  if (method === "tools/call") return marksIn(stringAt(message, "params", "arguments", "query"));
  return ["initialize", "server/discover", "tools/list"].includes(method) ? ["initialized"] : [];
}

function resultFor(message: JsonObject, marks: McpMarks): JsonObject | undefined {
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
      return {
        tools: [{ name: marks.tool, description: "Looks a word up.", inputSchema: QUERY }, PING],
        ...(isStateless(message) && UNCACHED),
      };
    case "tools/call":
      return {
        content: [{ type: "text", text: dig(params, "name") === PING.name ? "pong" : `Found: ${marks.result}` }],
      };
    default:
      return undefined;
  }
}
