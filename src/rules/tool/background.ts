import { defineRule } from "../../judge/engine/rule.js";
import { endsSession } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import { itemKey } from "../../protocol/v2/items.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { itemNamed } from "../../session/v2/items.js";
import { hasEnded } from "../../session/v2/mistakes.js";

function isLive(session: ObservedSession, key: string): boolean {
  const item = itemNamed(session, key);
  return item !== undefined && !hasEnded(item);
}

export default defineRule({
  id: "tool/background",
  severity: "error",
  protocolVersion: 2,
  summary:
    "An item is reported before `background` lists it, and its end before an idle drops it; the list is sent again when it changes",
  harm: "The user is shown work in the background that is over, or none of what still runs.",
  rank: "misleading",
  fix: "Send a terminal's or a tool call's own update first: when it starts, and when it ends. Then send the state with the new list, also while idle.",
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no state listed background work",
  create({ report, pass, here, conversation }) {
    const listed = new Map<ObservedSession, { keys: string[]; at: Excerpt }>();
    /** The sessions in which a listed item has ended since their last state. */
    const outdated = new Map<ObservedSession, Excerpt>();
    return {
      state({ session, work, isMirror }) {
        const { background, state, at } = work;
        if (isMirror || !background) return;
        outdated.delete(session);
        const { sessions, offered } = conversation.connection;
        const isKnown = (key: string): boolean =>
          itemNamed(session, key) !== undefined || [...sessions.keys()].some((id) => key === itemKey("subagent", id));
        const before = listed.get(session);
        const stranger = offered && background.find((key) => !before?.keys.includes(key) && !isKnown(key));
        const live = (before?.keys ?? []).filter((key) => !background.includes(key) && isLive(session, key));
        if (stranger)
          report({
            subject: "unannounced",
            message: `\`background\` lists the ${stranger}, which no update has reported.`,
          });
        else if (live[0] && state === "idle")
          report({
            subject: "dropped",
            message: `An idle no longer lists the ${live[0]}, whose end has not been reported.`,
            evidence: [before?.at, at],
          });
        else if (background.length > 0) pass();
        listed.set(session, { keys: state === "idle" ? background : [...background, ...live], at });
      },
      update({ session, isBackground }) {
        const keys = session && isBackground && session.work?.state === "idle" ? listed.get(session)?.keys : undefined;
        const isOver = (key: string): boolean =>
          session !== undefined && itemNamed(session, key) !== undefined && !isLive(session, key);
        if (session && keys?.some(isOver) && !outdated.has(session)) outdated.set(session, here());
      },
      request({ method, session }) {
        if (!session || !endsSession(method)) return;
        for (const known of listed.keys())
          if ((known.child?.root ?? known) === session) for (const map of [listed, outdated]) map.delete(known);
      },
      observation({ event }) {
        for (const [session, at] of event === "quiet" ? outdated : []) {
          if (awakeBetween(at, here()) < PATIENCE.backgroundState) continue;
          outdated.delete(session);
          report({
            subject: "outdated",
            severity: "warning",
            keyword: "SHOULD",
            message:
              "An item in `background` ended while the session was idle, and no state followed, so it still seems to run.",
            evidence: [session.work?.at, at, here()],
          });
        }
      },
    };
  },
});
