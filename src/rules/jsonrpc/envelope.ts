import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { dig, type JsonObject, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

type Flaw = [subject: string, message: string, fields?: string[]];

function responseFlaw(json: JsonObject): Flaw | undefined {
  if ("result" in json && "error" in json)
    return [
      "result-and-error",
      "A response has both `result` and `error`. Leave out the unused one, even if it is null.",
      ["/result", "/error"],
    ];
  if (!("error" in json))
    return "result" in json
      ? undefined
      : ["no-result", "A response has neither `result` nor `error`. An empty result is {}."];
  const isSound = Number.isInteger(dig(json, "error", "code")) && stringAt(json, "error", "message") !== undefined;
  return isSound
    ? undefined
    : ["error", `\`error\` is ${show(json.error)}. It needs an integer \`code\` and a text \`message\`.`, ["/error"]];
}

function callFlaw({ method, id }: JsonObject): Flaw | undefined {
  if (typeof method !== "string") return ["method", `\`method\` is ${show(method)}. It must be a string.`, ["/method"]];
  if (id === null && method === "session/update")
    return ["id", 'A notification has `"id": null`, which makes it a request. Leave the id out.', ["/id"]];
  const isSound = id == null || typeof id === "string" || typeof id === "number";
  return isSound ? undefined : ["id", `A request's id is ${show(id)}. It must be a string or a number.`, ["/id"]];
}

export default defineRule({
  id: "jsonrpc/envelope",
  severity: "error",
  summary: "Every message has a sound JSON-RPC 2.0 envelope",
  harm: "A strict client drops the message, and the user waits for what it held.",
  rank: "broken",
  fix: 'Send "jsonrpc": "2.0" with a method, a result or an error, and leave out the fields that do not apply.',
  source: JSON_RPC_SPEC,
  explains: ["jsonrpc/request-id", "schema/unknown-method"],
  keyword: "MUST",
  covers: ["JSONRPC-002", "TRANSPORT-001"],
  unexercised: "the agent sent no message",
  create: ({ report, pass, conversation }) => ({
    message({ json, kind }) {
      if (json.jsonrpc !== "2.0")
        report({
          subject: "jsonrpc",
          fields: ["/jsonrpc"],
          message: `\`jsonrpc\` is ${show(json.jsonrpc)}. It must be "2.0".`,
        });
      const flaw = kind === "response" ? responseFlaw(json) : callFlaw(json);
      if (flaw) report({ subject: flaw[0], message: flaw[1], fields: flaw[2] });
    },
    end: () => conversation.agentMessages > 0 && pass(),
  }),
});
