import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { choicesOfField, fieldsOfForm } from "../../protocol/forms.js";
import { spec } from "../../protocol/sources.js";
import { asString } from "../../support/json.js";
import { show } from "../../support/text.js";

/** A label that ends so names the secret itself, and not its file, its name or a question about it. */
const SECRET =
  /(pass(word|phrase)|(api|secret|private|access)[ _-]?key|(api|access|refresh|auth|bearer)[ _-]?token|client[ _-]?secret|recovery[ _-]?code|card[ _-]?number|cvv):?$/i;
const ABOUT_SECRET = /\b(path|file|name|variable|which|where|how|what kind)\b/i;

export default defineRule({
  id: "form/secrets",
  // The spec says MUST NOT, but what a field is for shows only in its words.
  severity: "warning",
  summary: "No form asks for a password, a key or a token",
  harm: "The user's secret passes through the client, its logs and perhaps the model.",
  rank: "unsafe",
  fix: 'Ask for it with "mode": "url" where the client offers that, or through an auth method. Otherwise fail the operation.',
  source: spec("elicitation#form-mode"),
  keyword: "MUST",
  concerns: ({ capabilities }) => isOn(capabilities, "elicitation.form"),
  unexercised: "the agent showed no form",
  fields: ["/params/requestedSchema"],
  create: ({ report, pass }) => ({
    agentRequest({ method, params }) {
      if (method !== "elicitation/create" || params.mode === "url") return;
      const secret = fieldsOfForm(params).find(({ name, field }) => {
        const labels = [name, asString(field.title)].map((label) => label.trim().slice(-200));
        const isFreeText = field.type === "string" && choicesOfField(field).length === 0;
        return (
          isFreeText &&
          labels.some((label) => SECRET.test(label)) &&
          !ABOUT_SECRET.test(labels.join(" ").replaceAll("_", " "))
        );
      });
      if (secret) report({ subject: "secret", message: `A form asks the user to type in ${show(secret.name)}.` });
      else pass();
    },
  }),
});
