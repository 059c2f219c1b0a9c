import { defineRule } from "../../judge/engine/rule.js";
import { isAbsolutePath } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { setsSessionUp } from "../../session/turn-facts.js";
import { expectSuccess, isForItsParams } from "../helpers.js";

export default defineRule({
  id: "session/additional-directories",
  severity: "error",
  summary: "An absolute additional directory is accepted",
  harm: "A user whose workspace has several folders cannot open a session.",
  rank: "broken",
  fix: "Accept additionalDirectories in session/new, or stop advertising it.",
  source: spec("session-setup#additional-workspace-roots"),
  covers: ["ADDDIRS-001"],
  feature: "sessionCapabilities.additionalDirectories",
  unexercised: "no session with an additional directory could be judged",
  create: (context) => ({
    settled(request) {
      const { params } = request;
      const paths = [params.additionalDirectories ?? []].flat();
      const areAbsolute = paths.length > 0 && paths.every((path) => typeof path === "string" && isAbsolutePath(path));
      if (setsSessionUp(request) && !request.mistake && areAbsolute && isForItsParams(request, context.conversation))
        expectSuccess(context, request, "refused", "sessionCapabilities.additionalDirectories");
    },
  }),
});
