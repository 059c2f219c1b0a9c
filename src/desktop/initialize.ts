import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import type { JsonObject } from "../support/json.js";

const CLIENT_INFO = { name: "windsurf", version: "1.110.1" };

/** The best-supported reconstruction of what Desktop offers; docs/desktop.md gives the evidence. */
export const DESKTOP_CAPABILITIES: ClientCapabilities = {
  fs: { readTextFile: true, writeTextFile: true },
  elicitation: { form: {} },
  _meta: {
    "cognition.ai/subagentSupport": true,
    "cognition.ai/multiRootWorkspace": true,
    "cognition.ai/partialContent": true,
    "cognition.ai/messageGrouping": true,
    "cognition.ai/groupedSessionConfigOptions": true,
    "cognition.ai/revert": true,
    "cognition.ai/mcp": true,
    "cognition.ai/requestDiagnostics": false,
  },
};

export function initializeParams(protocolVersion: number, clientCapabilities: ClientCapabilities): JsonObject {
  const params = { protocolVersion, clientInfo: CLIENT_INFO, clientCapabilities };
  // An agent that speaks v2 rightly refuses a higher offer that lacks v2's own fields.
  return protocolVersion > 1 ? { ...params, info: CLIENT_INFO, capabilities: {} } : params;
}
