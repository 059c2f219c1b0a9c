import { defineRule } from "../../judge/engine/rule.js";
import { partsIn } from "./history.js";
import { judgingRequests } from "./judging.js";

export default defineRule({
  id: "model/reasoning-signature",
  severity: "error",
  summary: "What the model signed goes back to it with its signature",
  harm: "The provider refuses the request, so the conversation cannot go on.",
  rank: "broken",
  fix: "Keep the model's signed parts as they came, in memory and in saved sessions.",
  needsModel: true,
  unexercised: "no request to the model brought back anything that the model had signed",
  create: judgingRequests({
    checkOf: ({ signatures }) => signatures,
    isEvidence: ({ history, served }) =>
      partsIn(history, "reasoning", "call").some(({ signature }) => served.withSignature(signature)) ||
      history.some(
        ({ form, parts }) => parts[0]?.kind === "reasoning" && served.withItem(form.itemId)?.unstored === false,
      ),
    fixes: {
      "missing-signature":
        "Keep the signature with the part that it came on, in saved sessions too. Leave out reasoning that was cut off before its signature.",
      "changed-signature": "Send the signature back exactly as it came. Do not encode it again or make one up.",
      "changed-reasoning": "Send signed reasoning back exactly as it came, untrimmed.",
      "dropped-reasoning":
        "Send a reply's reasoning back ahead of its text and calls. On the Responses API, leaving out their item ids will do too.",
    },
  }),
});
