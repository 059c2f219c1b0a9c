import { defineRule } from "../../judge/engine/rule.js";
import { isOutput } from "../../protocol/accessors.js";
import { asksForReplay } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import { itemKey } from "../../protocol/v2/items.js";
import type { Excerpt, ObservedSession, Restore } from "../../session/types.js";
import { show } from "../../support/text.js";
import { NO_REPLAY_MARKER } from "../origins.js";

export default defineRule({
  id: "subagent/resume",
  severity: "error",
  protocolVersion: 2,
  summary: "After a resume, each subagent is announced afresh, and each that is replayed gets its own replay_complete",
  harm: "A reopened conversation lacks its subagents' work, or shows it as new.",
  rank: "misleading",
  fix: "On a resume, send subagent_update before anything of a child, ancestors first. End each child's history with replay_complete on the child, and send its state after that.",
  source: specV2("subagents"),
  keyword: "MUST",
  unexercised: "no resume replayed a subagent",
  create({ report, pass, here, conversation }) {
    const replays = new Map<ObservedSession, { restore: Restore; marker?: Excerpt; state?: Excerpt }>();
    const isStale = ({ child }: ObservedSession): boolean => {
      const request = child?.root.restore?.request;
      return (
        child !== undefined &&
        request !== undefined &&
        request.sessionState !== "active" &&
        child.updatedAt.event < request.at.event
      );
    };
    const reportStale = ({ id, child }: ObservedSession): void =>
      report({
        subject: "not-announced",
        message: `After a resume, the subagent ${show(id)} was named with no subagent_update for it.`,
        evidence: [child?.root.restore?.request.at, here()],
      });
    return {
      update({ session, restore, kind }) {
        if (!session?.child) return;
        if (isStale(session)) reportStale(session);
        if (!restore || !asksForReplay(restore.request) || restore.request.during) return;
        const isHistory = isOutput(kind) || kind === "session_message" || kind === "replay_complete";
        if (isHistory && replays.get(session)?.restore !== restore) replays.set(session, { restore });
        const replay = replays.get(session);
        if (replay?.restore !== restore || replay.marker) return;
        if (kind === "replay_complete") replay.marker = here();
        if (kind === "state_update") replay.state ??= here();
      },
      settled({ method, result, session, at, endedAt }) {
        if (method !== "session/resume" || !result) return;
        for (const other of conversation.connection.sessions.values()) {
          if (other.child?.root !== session) continue;
          const replay = replays.get(other);
          if (isStale(other) && session?.work?.background?.includes(itemKey("subagent", other.id))) reportStale(other);
          if (!replay || replay.restore !== session?.restore) continue;
          if (!replay.marker)
            report({
              subject: "no-marker",
              mayFollow: [NO_REPLAY_MARKER],
              message: "A subagent was replayed with no replay_complete of its own.",
              evidence: [at, endedAt],
            });
          else if (replay.state)
            report({
              subject: "state-before",
              message: "A subagent's state came before its replay_complete.",
              evidence: [replay.state, replay.marker],
            });
          else pass();
        }
      },
    };
  },
});
