import type { Violation } from "../../judge/engine/rule.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isSpeech, isUsers } from "../../protocol/accessors.js";
import { asksForReplay } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import { firstMessageAt, wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt, Restore } from "../../session/types.js";
import { asString } from "../../support/json.js";
import { NO_REPLAY_MARKER } from "../origins.js";

/** What came between a resume and its reply. */
interface Seen {
  markers: Excerpt[];
  /** A state or a notice before the marker, a request before it, and a message after it. */
  early?: Excerpt;
  asked?: Excerpt;
  late?: Excerpt;
}

function faultOf({ request, replay }: Restore, { markers, early, asked, late }: Seen): Violation | undefined {
  const begunAt = markers[0] ?? firstMessageAt(replay);
  if (request.mistake && request.error && begunAt && !request.during)
    return {
      subject: "refused",
      message: "A resume was refused, but its history was replayed.",
      evidence: [begunAt],
    };
  if (!request.result || request.mistake) return undefined;
  if (!asksForReplay(request))
    return (
      markers[0] && {
        subject: "unasked",
        message: "A resume with no replayFrom got a replay_complete.",
        evidence: markers,
      }
    );
  if (markers.length === 0)
    return {
      subject: "missing",
      origin: NO_REPLAY_MARKER,
      message: "The replay had no replay_complete before the result.",
    };
  if (markers.length > 1)
    return { subject: "twice", message: "The replay had replay_complete twice.", evidence: markers };
  // What a live session sent just before may still be on its way, and it goes on right behind the marker.
  if (request.during || (request.sessionState === "active" && !late)) return undefined;
  if (late)
    return {
      subject: "history-after",
      message: "The history went on after replay_complete.",
      evidence: [...markers, late],
    };
  if (early)
    return {
      subject: "state-before",
      message: "A state or a notice came before replay_complete.",
      evidence: [early, ...markers],
    };
  return (
    asked && {
      subject: "request-before",
      severity: "warning",
      keyword: "SHOULD",
      message: "A request came before replay_complete.",
      evidence: [asked],
    }
  );
}

export default defineRule({
  id: "session/replay-marker",
  severity: "error",
  protocolVersion: 2,
  summary: "A replay ends with exactly one replay_complete, and nothing else has one",
  harm: "The client cannot tell where the old conversation ends and new work begins.",
  rank: "misleading",
  fix: 'After the history, even if there is none, send one update "replay_complete", and only then the state. Send none without replayFrom.',
  source: specV2("session-setup"),
  keyword: "MUST",
  unexercised: "no session/resume succeeded",
  create({ report, pass, here, conversation }) {
    const seen = new Map<Restore, Seen>();
    const seenIn = (restore: Restore): Seen =>
      seen.get(restore) ?? (seen.set(restore, { markers: [] }).get(restore) as Seen);
    return {
      update({ session, restore, kind }) {
        if (!restore || !session || session.child) return;
        const own = seenIn(restore);
        if (kind === "replay_complete" && own.markers.length < 2) own.markers.push(here());
        else if (own.markers.length === 0 && (kind === "state_update" || kind === "notice")) own.early ??= here();
        else if (own.markers.length > 0 && (isSpeech(kind) || isUsers(kind))) own.late ??= here();
      },
      agentRequest({ params }) {
        const restore = conversation.connection.sessions.get(asString(params.sessionId))?.restore;
        if (restore && !restore.request.ending && seenIn(restore).markers.length === 0)
          seenIn(restore).asked ??= here();
      },
      end({ restores }) {
        for (const restore of restores.filter(({ request }) => wasAnswered(request))) {
          const { request } = restore;
          const fault = faultOf(restore, seenIn(restore));
          if (fault) report({ ...fault, evidence: [request.at, ...(fault.evidence ?? []), request.endedAt] });
          else if (request.result && request.connection.version === 2) pass();
        }
      },
    };
  },
});
