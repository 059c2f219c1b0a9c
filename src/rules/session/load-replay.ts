import { defineRule } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { firstMessageAt, hadToShorten, hasSpoken, legiblePart } from "../../session/turn-facts.js";
import type { Restore } from "../../session/types.js";
import { show, squeezed } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { expectSuccess } from "../helpers.js";
import { mindingAbruptEnd } from "./abrupt-end.js";

/** Agents tidy what they store, so each message is looked for only by its start and its marks. */
function missingFrom({ history, replay }: Restore): string | undefined {
  const shown = { user: squeezed(replay.textOf("user")), agent: squeezed(replay.textOf("agent")) };
  const lacks = (speaker: "user" | "agent", said: string): boolean =>
    !replay.isCut(speaker) &&
    [squeezed(legiblePart(said)).slice(0, 20), ...marksIn(said)].some((sign) => !shown[speaker].includes(sign));
  const prompt = history.find((turn) => !turn.prompt.startsWith("/") && lacks("user", turn.prompt))?.prompt;
  if (prompt !== undefined) return `the user's message ${show(prompt, 60)}`;
  // Without the model's own words, a notice that is rightly not stored could be taken for the answer.
  const answer = history
    .flatMap((turn) => turn.modelCalls.slice(-1))
    // A later prompt may have cut it off.
    .flatMap(({ text, heldAt, hungUp }) => (heldAt && hungUp ? [] : (text ?? [])))
    .find((text) => lacks("agent", text));
  if (answer !== undefined) return `the agent's message ${show(answer, 60)}`;
  return !hasSpoken(replay, "agent") && history.some(({ text }) => text !== "") ? "the agent's messages" : undefined;
}

export default defineRule({
  id: "session/load-replay",
  severity: "error",
  summary: "A load, or a resume with replayFrom, replays the conversation before it responds",
  harm: "The user reopens a conversation, and it fails to open or lacks messages.",
  rank: "broken",
  fix: "Store each session. On load, send every user and agent message as updates, and only then the result.",
  inV2: {
    fix: "On a resume with replayFrom, send the history as updates, then replay_complete and the state, and only then the result.",
  },
  source: spec("session-setup#loading-a-session"),
  keyword: "MUST",
  covers: ["LOAD-001", "LOAD-002"],
  feature: "loadSession",
  unexercised: "no load of an idle session with a history could be judged",
  create: (context) => ({
    end({ restores }) {
      for (const whole of restores) {
        // What came before a /clear or a /compact may be gone.
        const restore = { ...whole, history: whole.history.slice(whole.history.findLastIndex(hadToShorten) + 1) };
        const { request, history, lateReplay, garbledBy } = restore;
        // During a turn, what is replayed cannot be told from what is new.
        if (
          !asksForReplay(request) ||
          request.mistake ||
          request.during?.session === request.session ||
          history.length === 0
        )
          continue;
        const lateAt = firstMessageAt(lateReplay);
        const evidence = [request.at, request.endedAt, lateAt];
        const missing = missingFrom(restore);
        const restoredAt = history.findIndex(({ afterRestore }) => afterRestore);
        const forgetsLater = restoredAt > 0 && !missingFrom({ ...restore, history: history.slice(0, restoredAt) });
        if (!request.result) expectSuccess(mindingAbruptEnd(context, whole), request, "refused", "loadSession");
        else if (!missing) context.pass();
        else if (lateAt)
          context.report({
            subject: "after-response",
            message: `The replay went on after the result of ${request.method}.`,
            evidence,
          });
        else
          mindingAbruptEnd(context, whole).report({
            subject: "incomplete",
            // In v2 an agent need replay only what it has kept.
            ...(request.connection.version === 2 && {
              severity: "note",
              fix: "Keep each message, so that the user sees the whole conversation again.",
            }),
            message: `The replay left out ${missing}.${forgetsLater ? " That came after an earlier restore, so a restored session seems not to be stored again." : ""}`,
            evidence,
            cause: garbledBy,
          });
      }
    },
  }),
});
