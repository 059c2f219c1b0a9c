import { defineRule } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { firstMessageAt, hasSpoken } from "../../session/turn-facts.js";
import type { Transcript } from "../../session/types.js";
import { expectSuccess } from "../helpers.js";
import { mindingAbruptEnd } from "./abrupt-end.js";

export default defineRule({
  id: "session/resume",
  severity: "error",
  summary: "session/resume restores a session without replaying it",
  harm: "The user cannot go on with a conversation, or sees its messages twice.",
  rank: "broken",
  fix: "Restore the stored session and return at once. Only session/load replays.",
  inV2: { fix: "Restore the stored session, and replay it only if replayFrom is given." },
  source: spec("session-setup#resuming-a-session"),
  keyword: "MUST",
  covers: ["RESUME-001", "RESUME-002"],
  feature: "sessionCapabilities.resume",
  unexercised: "no resume of a session with a history could be judged",
  create: (context) => ({
    end({ restores }) {
      for (const restore of restores) {
        const { request, history, replay, lateReplay } = restore;
        if (
          asksForReplay(request) ||
          request.mistake ||
          request.during?.session === request.session ||
          history.length === 0
        )
          continue;
        const repeats = (shown: Transcript): boolean =>
          hasSpoken(shown, "user") ||
          history.some(({ text }) => text !== "" && shown.textOf("agent").includes(text.slice(-20)));
        const replayed = [replay, lateReplay].find(repeats);
        if (replayed)
          context.report({
            subject: "replay",
            message: "session/resume replayed the conversation.",
            evidence: [request.at, firstMessageAt(replayed), request.endedAt],
          });
        else expectSuccess(mindingAbruptEnd(context, restore), request, "refused", "sessionCapabilities.resume");
      }
    },
  }),
});
