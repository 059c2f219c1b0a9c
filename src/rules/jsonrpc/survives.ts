import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { ClientRequest } from "../../session/types.js";
import { NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

const CAUSES = new Map<ClientRequest["follows"], string>([
  ["unknown-notification", "an unknown extension notification"],
  ["errors", "some failed requests"],
]);

export default defineRule({
  id: "jsonrpc/survives",
  severity: "warning",
  summary: "The connection works after an unknown notification or a failed request",
  harm: "One message that the agent does not expect ends all of the user's sessions.",
  rank: "broken",
  fix: "Ignore notifications that you do not know, and catch a handler's failure so that it costs only its own request.",
  source: spec("extensibility#extension-methods"),
  explains: NO_REPLY,
  covers: ["JSONRPC-005", "EXT-002"],
  unexercised: "no request after an unknown notification or a wrong request could be judged",
  create: (context) => ({
    settled(request) {
      const cause = CAUSES.get(request.follows);
      if (cause) expectReply(context, request, `after-${request.follows}`, `After ${cause}, the next request`);
    },
  }),
});
