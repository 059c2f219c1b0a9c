import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectReply } from "../expectations.js";

const CAUSES = new Map<string | undefined, string>([
  ["after-unknown-notification", "an unknown extension notification"],
  ["after-errors", "some failed requests"],
]);

export default defineRule({
  id: "jsonrpc/survives",
  severity: "warning",
  summary: "The connection works after an unknown notification or a failed request",
  fix: "Ignore notifications that you do not know, and catch a handler's failure so that it costs only its own request.",
  source: spec("extensibility#extension-methods"),
  covers: ["JSONRPC-005", "EXT-002"],
  unexercised: "no unknown notification or wrong request was sent",
  create: (context) => ({
    settled(request) {
      const cause = CAUSES.get(request.probe);
      if (cause) expectReply(context, request, String(request.probe), `After ${cause}, the next request`);
    },
  }),
});
