import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { modeIdsOf } from "../../protocol/v1/accessors.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "config/set-mode",
  severity: "error",
  summary: "session/set_mode works for a mode that is offered",
  fix: "Implement session/set_mode for every mode in availableModes.",
  source: spec("session-modes#setting-the-current-mode"),
  covers: ["MODES-002"],
  unexercised: "no mode was set",
  create: (context) => ({
    settled(request) {
      const { method, params, session, result, error } = request;
      if (method !== "session/set_mode" || !modeIdsOf(session?.settings.modes).includes(params.modeId as string))
        return;
      // An agent may have its reasons to turn one mode down; not knowing the method or the mode is none.
      if (result || error?.code === ERROR.methodNotFound || error?.code === ERROR.invalidParams)
        expectSuccess(context, request, "refused");
    },
  }),
});
