// What the two sides offer each other. Capabilities are named by their paths in v1, whatever the version.
import { dig, isObject, type JsonObject, objectOr, objectsAt, stringAt } from "../support/json.js";
import { ERROR, type RpcError } from "./jsonrpc.js";
import type { ProtocolVersion } from "./versions.js";

/** The version that a result of `initialize` settles on. Nothing for one that only echoes the number of the offer. */
export function versionOf(result: JsonObject): ProtocolVersion | undefined {
  const { protocolVersion } = result;
  if (protocolVersion === 1 || !Number.isInteger(protocolVersion)) return 1;
  const hasShapeOfV2 = "info" in result || "capabilities" in result;
  return protocolVersion === 2 && hasShapeOfV2 ? 2 : undefined;
}

/** Whether this is how an agent with nothing but v2 turns down an offer of 1. */
export function asksForV2(error: RpcError | undefined): boolean {
  return error?.code === ERROR.unsupportedVersion && [dig(error.data, "supported") ?? 2].flat().includes(2);
}

export function agentFeaturesOf(result: JsonObject): JsonObject {
  if (versionOf(result) !== 2) {
    const features = objectOr(result.agentCapabilities);
    return { ...features, mcpCapabilities: { ...objectOr(features.mcpCapabilities), stdio: true } };
  }
  const session = dig(result, "capabilities", "session");
  const auth = {
    ...objectOr(dig(result, "capabilities", "auth")),
    logout: objectsAt(result, "authMethods").length > 0,
  };
  if (!isObject(session)) return { auth };
  return {
    auth,
    loadSession: true,
    promptCapabilities: session.prompt,
    mcpCapabilities: session.mcp,
    sessionCapabilities: { ...session, list: true, resume: true, close: true },
  };
}

const NAMES_IN_V2: [RegExp, string][] = [
  [/^(loadSession|sessionCapabilities\.(list|resume|close))$/, "capabilities.session"],
  [/^sessionCapabilities/, "session"],
  [/^(prompt|mcp)Capabilities/, "session.$1"],
  [/^auth\.logout$/, "an auth method"],
];

/** What an agent of this version calls a capability. */
export function nameOfFeature(path: string, version: ProtocolVersion): string {
  return version === 1 ? path : NAMES_IN_V2.reduce((name, [old, now]) => name.replace(old, now), path);
}

/** What the client's `initialize` lets an agent use that answers with this version. */
export function offeredIn(params: JsonObject, version: ProtocolVersion): JsonObject {
  const configOptions = { boolean: {} };
  if (version === 2) {
    const { auth, elicitation } = objectOr(params.capabilities);
    return { auth, elicitation, plan: {}, subagents: {}, session: { notices: {}, compaction: {}, configOptions } };
  }
  const offered = objectOr(params.clientCapabilities);
  if (!params.info) return offered;
  // An agent on the SDK's router makes the capabilities of v1 out of those of v2, which has these two by itself.
  return {
    ...objectOr(params.capabilities),
    ...offered,
    plan: {},
    session: { ...objectOr(offered.session), configOptions },
  };
}

export const agentInfoIn = (result: JsonObject | undefined): unknown =>
  result && (versionOf(result) === 2 ? result.info : result.agentInfo);

export const authMethodIdOf = (method: JsonObject | undefined): string | undefined =>
  stringAt(method, "id") ?? stringAt(method, "methodId");

export const authMethodIdsIn = (result: unknown): string[] =>
  objectsAt(result, "authMethods").flatMap((method) => authMethodIdOf(method) ?? []);
