import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { UsageError } from "../support/errors.js";
import { type JsonObject, objectOr } from "../support/json.js";
import { clip, didYouMean } from "../support/text.js";
import type { ClientProfile } from "./profiles/profile.js";

/** The offers that are served, and those that ask nothing of a client but to take what comes. */
const KEPT_OFFERS = [
  ...["fs.readTextFile", "fs.writeTextFile", "terminal", "elicitation.form", "elicitation.url"],
  ...["session", "plan", "subagents", "auth"],
];

/** What is left in v2 of these capabilities. What Desktop offers there is not known. */
function capabilitiesInV2({ elicitation, auth }: ClientCapabilities): JsonObject {
  return { elicitation, auth: auth?.terminal ? { terminal: {} } : undefined };
}

/** A higher offer has the fields of both versions, since the agent may answer with either. */
export function initializeParams(
  protocolVersion: number,
  { info, capabilities }: Pick<ClientProfile, "info" | "capabilities">,
): JsonObject {
  const params = { protocolVersion, clientInfo: info, clientCapabilities: capabilities };
  return protocolVersion === 1 ? params : { ...params, info, capabilities: capabilitiesInV2(capabilities) };
}

/** An agent that took up an offer which nobody serves would be judged on an error of ours. */
export function checkOffer(capabilities: unknown, within = ""): void {
  for (const [key, value] of Object.entries(objectOr(capabilities))) {
    const path = within + key;
    if (!value || key === "_meta" || KEPT_OFFERS.includes(path)) continue;
    if (!KEPT_OFFERS.some((offer) => offer.startsWith(`${path}.`)))
      throw new UsageError(
        `acp-check cannot serve the client capability ${clip(path)}.${didYouMean(path, KEPT_OFFERS)} It can offer ${KEPT_OFFERS.join(", ")}, and anything under _meta.`,
      );
    checkOffer(value, `${path}.`);
  }
}
