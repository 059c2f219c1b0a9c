import { defineRule } from "../../judge/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { expectReply } from "../expectations.js";

export default defineRule({
  id: "jsonrpc/response-id",
  severity: "error",
  summary: "A reply carries its request's id, be that a string, a number or 0",
  fix: "Copy the request's id into the reply unchanged. Test whether an id is present, not whether it is true.",
  source: `${JSON_RPC_SPEC}#response_object`,
  covers: ["JSONRPC-001"],
  unexercised: "no request was answered",
  create: (context) => ({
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
      const { probe, id, ending } = request;
      if (probe === "string-id" || probe === "zero-id")
        expectReply(context, request, probe, `A request with the id ${show(id)}`);
      else if (ending === "result") context.pass();
    },
  }),
});
