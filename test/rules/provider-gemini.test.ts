import { SCHEMA, SIGNATURE, testDialect } from "./provider-requests.js";

const user = (...parts) => ({ role: "user", parts });
const model = (...parts) => ({ role: "model", parts });
const next = user({ text: "Hi" });
const body = (...contents) => ({ contents: [next, ...contents] });
const unsigned = { functionCall: { id: "a", name: "sh", args: {} } };
const signedWith = (thoughtSignature) => ({ ...unsigned, thoughtSignature });
const call = signedWith(SIGNATURE);
const result = { functionResponse: { name: "sh", response: { output: "ok" } } };
const answering = (functionResponse) => body(model(call), user({ functionResponse }));
const answered = (part) => body(model(part), user(result));
const offering = (...declared) => ({ ...body(), tools: [{ functionDeclarations: declared }] });
const forModel = (name, sent) => ({ ...sent, path: `/v1beta/models/${name}:generateContent` });
const LOOSE = { ...SCHEMA, $schema: "https://json-schema.org/draft/2020-12/schema" };

testDialect("gemini", {
  path: "/v1beta/models/gemini-3-pro:generateContent",
  first: body(),
  passes: { request: { ...offering({ name: "sh", parameters: SCHEMA }), ...answered(call) } },
  breaks: {
    "tool-pairing unanswered-call": {
      "a prompt follows": body(model(call), next),
      "one of two": body(model(call, unsigned), user(result)),
    },
    "tool-pairing misplaced-result": {
      "in two turns": body(model(call, unsigned), user(result), user(result)),
      "after a prompt": body(model(call), next, user(result)),
    },
    "tool-pairing orphan-result": {
      "no call": body(model({ text: "Yes" }), user(result)),
      "one too many": body(model(call), user(result, result)),
    },
    "tool-pairing misplaced-call": { "first of all": { contents: [model(call), user(result)] } },
    "message-form empty-message": { "no parts": body(model(), next) },
    "message-form nameless-result": { "no name": answering({ response: {} }) },
    "message-form content-type": { "a string": answering({ name: "sh", response: "ok" }) },
    "message-form arguments-type": { "a string": answered({ ...call, functionCall: { name: "sh", args: "{}" } }) },
    "reasoning-signature missing-signature": {
      "the first step": answered(unsigned),
      "a later step": body(model(call), user(result), model(unsigned), user(result)),
      "a later model": forModel("gemini-4.1-flash", answered(unsigned)),
    },
    "reasoning-signature changed-signature": { "encoded again": answered(signedWith(btoa(SIGNATURE))) },
    "request-form missing-field": { contents: { contents: [] } },
    "request-form unknown-role": { assistant: body({ role: "assistant", parts: [{ text: "Yes" }] }, next) },
    "request-form tool-name": { "a digit first": offering({ name: "1st" }) },
    "request-form duplicate-tool": { twice: offering({ name: "sh" }, { name: "sh" }) },
    "request-form tool-schema": {
      both: offering({ name: "sh", parameters: SCHEMA, parameters_json_schema: SCHEMA }),
      $schema: offering({ name: "sh", parameters: LOOSE }),
      const: offering({ name: "sh", parameters: { type: "object", properties: { mode: { const: "a" } } } }),
    },
  },
  legal: {
    "only the first of two calls signed": body(model(call, unsigned), user(result, result)),
    "a reply in several contents": body(model({ text: "So" }), model(call), model({ text: "" }), user(result)),
    "text beside the results": body(model(call), user(result, { text: "And" })),
    "the role function": body(model(call), { role: "function", parts: [result] }),
    "a call with no arguments": answered({ ...call, functionCall: { name: "sh" } }),
    "a start that is cached": { contents: [user(result)], cached_content: "cachedContents/1" },
    "no signature in an earlier turn": body(model(unsigned), user(result), model({ text: "Yes" }), next),
    "no signature on Gemini 2.5": forModel("gemini-2.5-pro", answered(unsigned)),
    "no signature on a model of another name": forModel("scripted", answered(unsigned)),
    "the stand-in": answered(signedWith("skip_thought_signature_validator")),
    "the stand-in as base64": answered(signedWith(btoa("skip_thought_signature_validator"))),
    "a signature in the URL-safe alphabet": answered(signedWith(SIGNATURE.replace("+/", "-_"))),
    "a name with a dot and a colon": offering({ name: "fs.read:all" }),
    "any JSON Schema in its own field": offering({ name: "sh", parametersJsonSchema: LOOSE }),
    "keywords in snake_case, and a property called const": offering({
      name: "sh",
      parameters: { type: "OBJECT", property_ordering: [], properties: { const: { type: "ARRAY", min_items: 1 } } },
    }),
  },
});
