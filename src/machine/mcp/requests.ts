// What a server on the official SDKs demands of a message, on any transport.
import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

/** From this revision on there is no `initialize`: each request says what it speaks. */
export const STATELESS_REVISION = "2026-07-28";
/** Newest first. */
export const HANDSHAKE_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];

export const MCP_ERROR = { server: -32000, headerMismatch: -32020, unsupportedVersion: -32022 } as const;

const META = "io.modelcontextprotocol/";

export const revisionIn = (message: unknown): unknown => dig(message, "params", "_meta", `${META}protocolVersion`);

export const isStateless = (message: unknown): boolean =>
  stringAt(message, "method") === "server/discover" || revisionIn(message) !== undefined;

export const isRequest = (message: unknown): message is JsonObject =>
  isObject(message) && message.id !== undefined && message.method !== undefined;

export const invalidParams = (message: string): RpcError => ({ code: ERROR.invalidParams, message });

export const unsupportedRevision = (requested: unknown): RpcError => ({
  code: MCP_ERROR.unsupportedVersion,
  message: `Unsupported protocol version ${show(requested, 40)}`,
  data: { supported: [STATELESS_REVISION, ...HANDSHAKE_REVISIONS], requested },
});

/** `message` is undefined for what was not JSON. */
export function flawIn(message: unknown): RpcError | undefined {
  if (message === undefined) return { code: ERROR.parse, message: "The message is not JSON" };
  if (dig(message, "jsonrpc") !== "2.0")
    return { code: ERROR.invalidRequest, message: 'The message lacks "jsonrpc": "2.0"' };
  if (!isRequest(message)) return undefined;
  if (message.method === "initialize") return flawInInitialize(message.params);
  if (!isStateless(message)) return undefined;
  const revision = revisionIn(message);
  if (revision === undefined) return invalidParams(`_meta lacks ${META}protocolVersion`);
  if (HANDSHAKE_REVISIONS.includes(revision as string)) return undefined;
  if (revision !== STATELESS_REVISION) return unsupportedRevision(revision);
  return isObject(dig(message, "params", "_meta", `${META}clientCapabilities`))
    ? undefined
    : invalidParams(`_meta lacks ${META}clientCapabilities`);
}

function flawInInitialize(params: unknown): RpcError | undefined {
  const lacking = Object.entries({
    protocolVersion: stringAt(params, "protocolVersion") === undefined,
    capabilities: !isObject(dig(params, "capabilities")),
    "clientInfo.name": stringAt(params, "clientInfo", "name") === undefined,
    "clientInfo.version": stringAt(params, "clientInfo", "version") === undefined,
  }).flatMap(([field, isLacking]) => (isLacking ? field : []));
  return lacking.length > 0 ? invalidParams(`initialize lacks ${lacking.join(", ")}`) : undefined;
}
