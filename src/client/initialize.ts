import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import type { JsonObject } from "../support/json.js";

/** The client that a run plays. */
export interface ClientProfile {
  info: { name: string; version: string };
  capabilities: ClientCapabilities;
}

/** What is left in v2 of these capabilities. What Desktop offers there is not known. */
export function capabilitiesInV2({ elicitation, auth }: ClientCapabilities): JsonObject {
  return { elicitation, auth: auth?.terminal ? { terminal: {} } : undefined };
}

/** A higher offer has the fields of both versions, since the agent may answer with either. */
export function initializeParams(protocolVersion: number, { info, capabilities }: ClientProfile): JsonObject {
  const params = { protocolVersion, clientInfo: info, clientCapabilities: capabilities };
  return protocolVersion === 1 ? params : { ...params, info, capabilities: capabilitiesInV2(capabilities) };
}
