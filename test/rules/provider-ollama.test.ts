import { testDialect } from "./provider-requests.js";

const user = { role: "user", content: "Hi" };
const body = (...messages) => ({ model: "m", messages: [user, ...messages] });
const calling = (input) => ({ role: "assistant", tool_calls: [{ function: { name: "sh", arguments: input } }] });
const result = { role: "tool", tool_name: "sh", content: "ok" };

testDialect("ollama", {
  first: body(),
  passes: { request: body(calling({}), result), except: ["tool-pairing", "reasoning-signature", "request-form"] },
  breaks: {
    "message-form arguments-type": { "a string": body(calling("{}"), result) },
    "message-form content-type": { "a list": body({ role: "user", content: [{ type: "text", text: "Hi" }] }) },
  },
  legal: {
    "a call with no result": body(calling({}), user),
    "no arguments": body(calling(undefined), result),
    "an empty message": body({ role: "assistant", content: "" }, user),
  },
});
