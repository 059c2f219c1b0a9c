import { speaksOfModelTrouble, speaksOfSetup } from "../../session/agent-words.js";
import { listed } from "../../support/text.js";
import { type Contact, hostsThatWere } from "./contact.js";
import { gatewayNotices } from "./hindrances.js";
import { OWN_SETTING, POINT_AT_MODEL, SERVED_DIALECTS, SET_UP_PROVIDER } from "./setup-advice.js";

const NEVER_ASKED = "The agent never asked the scripted model for a turn.";

/** Why no turn reached the scripted model, by what its surroundings saw and by the agent's `words`. */
export function whyModelWasMissed(
  words: string,
  contact: Contact,
): { saw: string; next: string; isExplained?: boolean } {
  const { unservedRoutes, sideCalls, elsewhere } = contact;
  const [blocked] = gatewayNotices([contact]);
  if (unservedRoutes.length > 0)
    return {
      saw: `The agent found the scripted model, but sent ${listed(unservedRoutes)}, which the server cannot answer.`,
      next: SERVED_DIALECTS,
    };
  if (elsewhere) {
    const sign = elsewhere.address
      ? `connected to ${elsewhere.address}, past the gateway`
      : "answered as only a model can";
    return { saw: `${NEVER_ASKED} It ${sign}, so it got no second prompt.`, next: POINT_AT_MODEL };
  }
  if (hostsThatWere("untrusted", contact).length > 0)
    return {
      saw: `${NEVER_ASKED} Nothing was paid for.`,
      next: `${blocked} Or give it the scripted model's plain address as its base URL. ${OWN_SETTING}`,
    };
  if (sideCalls > 0)
    return {
      saw: "The agent found the scripted model, but each request looked like a side call, such as one for a title.",
      next: "Point the model of its main loop at {modelUrl} too. That loop must send the prompt's text, and not ask for structured output.",
    };
  if (speaksOfSetup(words)) return { saw: NEVER_ASKED, next: SET_UP_PROVIDER, isExplained: false };
  if (blocked)
    return { saw: NEVER_ASKED, next: `${blocked} If that is its model, it speaks no dialect that is served.` };
  return { saw: NEVER_ASKED, next: POINT_AT_MODEL, isExplained: speaksOfModelTrouble(words) };
}
