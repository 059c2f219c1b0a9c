import { dig, isObject, type JsonObject } from "../../support/json.js";

const TOOL = { name: "ping", description: "Answers pong.", inputSchema: { type: "object", properties: {} } };

/** A small MCP server's reply to one message, or nothing for a notification. */
export function answerMcp(message: unknown): JsonObject | undefined {
  if (!isObject(message) || message.id === undefined || message.method === undefined) return undefined;
  const result = resultFor(message);
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  return { jsonrpc: "2.0", id: message.id, ...outcome };
}

/** Later MCP revisions have no `initialize`, so asking for the tools counts too. */
export function showsConnection(message: unknown): boolean {
  return ["initialize", "tools/list"].includes(String(dig(message, "method")));
}

function resultFor({ method, params }: JsonObject): JsonObject | undefined {
  switch (method) {
    case "initialize":
      return {
        protocolVersion: dig(params, "protocolVersion"),
        capabilities: { tools: {} },
        serverInfo: { name: "acp-check", version: "1" },
      };
    case "ping":
      return {};
    case "tools/list":
      return { tools: [TOOL] };
    case "tools/call":
      return { content: [{ type: "text", text: "pong" }] };
    default:
      return undefined;
  }
}
