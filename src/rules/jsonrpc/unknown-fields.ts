import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import { expectSuccess } from "../helpers.js";

export default defineRule({
  id: "jsonrpc/unknown-fields",
  severity: "error",
  protocolVersion: 2,
  summary: "Fields that the agent does not know are ignored, as are unreadable ones in an offer of a later version",
  harm: "The agent stops working when the user's client is updated.",
  rank: "broken",
  fix: "Parse requests leniently: skip unknown fields. In an offer above your version, fall back to defaults for what you cannot read.",
  source: specV2("extensibility"),
  keyword: "MUST",
  unexercised: "no request with unknown fields could be judged",
  create: (context) => ({
    settled: (request) => request.mistake === "unknown-fields" && expectSuccess(context, request, request.method),
  }),
});
