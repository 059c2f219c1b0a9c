import messageForm from "./message-form.js";
import reasoningSignature from "./reasoning-signature.js";
import requestForm from "./request-form.js";
import toolPairing from "./tool-pairing.js";

export const providerRules = [toolPairing, messageForm, reasoningSignature, requestForm];
