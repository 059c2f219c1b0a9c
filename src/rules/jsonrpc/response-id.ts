import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import { show } from "../../support/text.js";
import { LOST_OUTPUT, NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

const kindOf = (id: unknown): string => (typeof id === "string" ? "string-id" : id === 0 ? "zero-id" : "number");

export default defineRule({
  id: "jsonrpc/response-id",
  severity: "error",
  summary: "A reply carries its request's id, be that a string, a number or 0",
  harm: "The client cannot match the reply to its request, so the user waits for ever.",
  rank: "broken",
  fix: "Copy the request's id into the reply unchanged. Test whether an id is present, not whether it is true.",
  source: `${JSON_RPC_SPEC}#response_object`,
  explains: [...NO_REPLY, ...LOST_OUTPUT],
  keyword: "MUST",
  covers: ["JSONRPC-001"],
  unexercised: "no request gave a result",
  fields: ["/id"],
  create(context) {
    let answeredKind: string | undefined;
    return {
      strayReply({ id, cause, method }) {
        if (cause === "retyped")
          context.report({
            subject: "type",
            message: `The reply to ${method} has the id ${show(id)}, which is not of the type that the request's had.`,
          });
        if (cause === "unknown")
          context.report({ subject: "unknown", message: `A reply has the id ${show(id)}, which no request had.` });
      },
      settled(request) {
        const { id, ending } = request;
        // The id is the cause only if the request before it had another kind, and was answered.
        if (kindOf(id) !== "number" && answeredKind !== undefined && answeredKind !== kindOf(id))
          expectReply(context, request, kindOf(id), `A request with the id ${show(id)}`);
        else if (ending === "result") context.pass();
        if (wasAnswered(request)) answeredKind = kindOf(id);
      },
    };
  },
});
