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

/** What is left in v2 of these capabilities. What Desktop offers there is not known. */
export function capabilitiesInV2({ elicitation, auth }: ClientCapabilities): JsonObject {
  return { elicitation, auth: auth?.terminal ? { terminal: {} } : undefined };
}

/** A higher offer has the fields of both versions, since the agent may answer with either. */
export function initializeParams(protocolVersion: number, clientCapabilities: ClientCapabilities): JsonObject {
  const params = { protocolVersion, clientInfo: CLIENT_INFO, clientCapabilities };
  return protocolVersion === 1
    ? params
    : { ...params, info: CLIENT_INFO, capabilities: capabilitiesInV2(clientCapabilities) };
}
