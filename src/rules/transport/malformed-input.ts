import { defineRule } from "../../judge/engine/rule.js";
import { MISTAKES } from "../../protocol/probes.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

export default defineRule({
  id: "transport/malformed-input",
  severity: "note",
  summary: "The agent goes on after a line that is no message, which no client may send",
  harm: "One bad line from a faulty client ends the connection.",
  rank: "cosmetic",
  fix: "Answer such a line with error -32700 or -32600, or skip it, and keep reading.",
  source: JSON_RPC_SPEC,
  explains: NO_REPLY,
  covers: ["INFO-PARSE-001", "INFO-INVALIDREQ-001"],
  unexercised: "no request after a malformed line could be judged",
  create: (context) => ({
    settled(request) {
      const { follows } = request;
      if (follows === "not-json" || follows === "not-a-request" || follows === "batch")
        expectReply(context, request, `after-${follows}`, `After ${MISTAKES[follows].what}, the next request`);
    },
  }),
});
