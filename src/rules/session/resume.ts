import { defineRule } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import type { Replayed } from "../../session/types.js";
import { expectSuccess } from "../helpers.js";

export default defineRule({
  id: "session/resume",
  severity: "error",
  summary: "session/resume restores a session without replaying it",
  fix: "Restore the stored session and return at once. Only session/load replays.",
  inV2: { fix: "Restore the stored session, and replay it only if replayFrom is given." },
  source: spec("session-setup#resuming-a-session"),
  keyword: "MUST",
  covers: ["RESUME-001", "RESUME-002"],
  feature: "sessionCapabilities.resume",
  unexercised: "no resume of a session with a history could be judged",
  create: (context) => ({
    end({ restores }) {
      for (const { request, history, before, after } of restores) {
        if (
          asksForReplay(request) ||
          request.mistake ||
          request.during?.session === request.session ||
          history.length === 0
        )
          continue;
        const repeats = ({ user, agent }: Replayed): boolean =>
          user !== "" || history.some(({ text }) => text !== "" && agent.includes(text.slice(-20)));
        const replay = [before, after].find(repeats);
        if (replay)
          context.report({
            subject: "replay",
            message: "session/resume replayed the conversation.",
            evidence: [request.at, replay.firstAt, request.endedAt],
          });
        else expectSuccess(context, request, "refused", "sessionCapabilities.resume");
      }
    },
  }),
});
