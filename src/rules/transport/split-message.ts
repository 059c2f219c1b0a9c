import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectReply } from "../expectations.js";

export default defineRule({
  id: "transport/split-message",
  severity: "error",
  summary: "A request that arrives in several reads is answered",
  fix: "Gather bytes up to a newline before decoding and parsing them.",
  source: spec("transports#stdio"),
  unexercised: "no split request was sent",
  create: (context) => ({
    settled: (request) =>
      request.probe === "split-message" && expectReply(context, request, "split", "A request sent in three writes"),
  }),
});
