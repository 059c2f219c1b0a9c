import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

export default defineRule({
  id: "transport/split-message",
  severity: "error",
  summary: "A request that arrives in several reads is answered",
  harm: "Long prompts are lost at random.",
  rank: "broken",
  fix: "Gather bytes up to a newline before decoding and parsing them.",
  source: spec("transports#stdio"),
  explains: NO_REPLY,
  unexercised: "no split request could be judged",
  create: (context) => ({
    settled: (request) => request.split && expectReply(context, request, "split", "A request sent in three writes"),
  }),
});
