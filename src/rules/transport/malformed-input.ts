import { defineRule } from "../../judge/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { expectReply } from "../expectations.js";

const PROBES: Record<string, string> = {
  "after-not-json": "is not JSON",
  "after-not-a-request": "is JSON but no message",
};

export default defineRule({
  id: "transport/malformed-input",
  severity: "note",
  summary: "The agent goes on after a line that is no message, which no client may send",
  fix: "Answer such a line with error -32700 or -32600, or skip it, and keep reading.",
  source: JSON_RPC_SPEC,
  covers: ["INFO-PARSE-001", "INFO-INVALIDREQ-001"],
  unexercised: "no malformed line was sent",
  create: (context) => ({
    settled(request) {
      const { probe = "" } = request;
      if (Object.hasOwn(PROBES, probe))
        expectReply(context, request, probe, `After a line that ${PROBES[probe]}, the next request`);
    },
  }),
});
