import { defineRule } from "../../judge/engine/rule.js";
import { modeIdsOf } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { judgeDeclined } from "../helpers.js";

export default defineRule({
  id: "config/set-mode",
  severity: "error",
  summary: "session/set_mode works for a mode that is offered",
  harm: "The user picks a mode that is offered, and gets an error.",
  rank: "broken",
  fix: "Implement session/set_mode for every mode in availableModes.",
  protocolVersion: 1,
  source: spec("session-modes#setting-the-current-mode"),
  covers: ["MODES-002"],
  unexercised: "no offered mode was set and answered",
  create: (context) => ({
    settled(request) {
      const { method, params, session, result } = request;
      if (method !== "session/set_mode" || !modeIdsOf(session?.settings.modes).includes(params.modeId as string))
        return;
      if (result) context.pass();
      else judgeDeclined(context, request);
    },
  }),
});
