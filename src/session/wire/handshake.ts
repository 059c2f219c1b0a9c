import { agentFeaturesOf, asksForV2, offeredIn, versionOf } from "../../protocol/handshake.js";
import type { RpcError } from "../../protocol/jsonrpc.js";
import type { JsonObject } from "../../support/json.js";
import type { TraceHeader } from "../../trace/events.js";
import { versionOfScenario } from "../fold-state.js";
import type { ClientRequest } from "../types.js";

/** Until the agent has answered, a recording is taken to be in the version that its client offers. */
export function noteOffer({ connection, params }: ClientRequest, header: TraceHeader | undefined): void {
  if (connection.initializeResult) return;
  const isHigher = typeof params.protocolVersion === "number" && params.protocolVersion > 1;
  connection.version = versionOfScenario(header) ?? (isHigher ? 2 : 1);
  connection.offered = offeredIn(params, connection.version);
}

/** The answer fixes the version of the whole connection. */
export function noteAnswer(
  { connection, params }: ClientRequest,
  result: JsonObject,
  header: TraceHeader | undefined,
): void {
  const version = versionOf(result);
  Object.assign(connection, { initializeResult: result, features: agentFeaturesOf(result) });
  connection.version = versionOfScenario(header) ?? version ?? 1;
  connection.offered = offeredIn(params, version ?? 1);
  connection.speaksOnly = undefined;
  if (version === connection.version) return;
  connection.otherVersion = Number(result.protocolVersion) || 0;
  const isDeliberate = header?.scenario !== undefined && params.protocolVersion !== connection.version;
  if (!isDeliberate) connection.speaksOnly = connection.otherVersion;
}

export function noteRefusal({ connection, params }: ClientRequest, error: RpcError): void {
  const wantedV1 = params.protocolVersion === 1 && connection.version === 1;
  if (wantedV1 && !connection.initializeResult && asksForV2(error)) connection.speaksOnly = 2;
}
