import { defineRule } from "../../judge/engine/rule.js";
import { isOutput, isUsers } from "../../protocol/accessors.js";
import { asksForReplay } from "../../protocol/methods.js";
import { rfd } from "../../protocol/sources.js";
import type { Excerpt, Restore } from "../../session/types.js";
import { asString } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";

/** In v2, session/replay-marker allows no notice at all in a replay. */
export default defineRule({
  id: "session/replay-notices",
  severity: "warning",
  protocolVersion: 1,
  summary: "A notice is not replayed with the history",
  harm: "Old notices come up again when a conversation is reopened.",
  rank: "nuisance",
  fix: "Leave notices out of what you store. If one still holds after a load, send it anew once the history is out.",
  source: rfd("session-notices"),
  keyword: "SHOULD",
  unexercised: "no idle session that had had a notice was loaded",
  create({ report, pass, here }) {
    /** The titles of each session's notices, by its id. */
    const sent = new Map<unknown, Map<string, Excerpt>>();
    /** A notice before or after the history may be a new one. One amid it is not. */
    const begun = new Set<Restore>();
    const repeats = new Map<Restore, { title: string; evidence: Excerpt[] }>();
    return {
      update({ kind, sessionId, body, restore }) {
        if (restore?.request.during) return;
        if (kind === "notice") {
          const [titles, title] = [sent.get(sessionId) ?? new Map<string, Excerpt>(), clip(asString(body.title))];
          const first = titles.get(title);
          if (restore && first && begun.has(restore)) repeats.set(restore, { title, evidence: [first, here()] });
          if (!restore && sent.size + titles.size < LIMITS.trackedItems) sent.set(sessionId, titles.set(title, here()));
        } else if (restore && (isUsers(kind) || isOutput(kind))) {
          const { title, evidence } = repeats.get(restore) ?? {};
          begun.add(restore);
          if (repeats.delete(restore))
            report({
              subject: "replayed",
              message: `The notice ${show(title)} came again amid the history.`,
              evidence,
            });
        }
      },
      settled: (request) =>
        asksForReplay(request) && request.result && !request.during && sent.has(request.params.sessionId) && pass(),
    };
  },
});
