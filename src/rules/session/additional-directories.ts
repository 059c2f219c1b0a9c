import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "session/additional-directories",
  severity: "error",
  summary: "An absolute additional directory is accepted",
  fix: "Accept additionalDirectories in session/new, or stop advertising it.",
  source: spec("session-setup#additional-workspace-roots"),
  covers: ["ADDDIRS-001"],
  feature: "sessionCapabilities.additionalDirectories",
  unexercised: "no additional directory was sent",
  create: (context) => ({
    settled: (request) => request.probe === "additional-directories" && expectSuccess(context, request, "refused"),
  }),
});
