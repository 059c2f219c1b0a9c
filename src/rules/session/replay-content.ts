import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { answerMarks, firstMessageAt, typedMarks } from "../../session/turn-facts.js";
import type { Restore, TranscriptItem, Turn } from "../../session/types.js";
import { PROMPT_KEPT } from "../../session/wire/prompts.js";
import { show, squeezed } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

/** Less than this may be a separator. */
const FEWEST_ADDED = 12;

function faultOf({ replay }: Restore, turns: Turn[]): Violation | undefined {
  const [user, agent] = [replay.textOf("user"), replay.textOf("agent")];
  const [typed, answered] = [turns.flatMap(typedMarks), turns.flatMap(answerMarks)];
  const replayedOf = (marks: string[], text: string): string[] => marks.filter((mark) => text.includes(mark));
  if (
    replayedOf(typed, agent).length + replayedOf(answered, user).length > 0 &&
    !turns.some(({ text }) => replayedOf(typed, text).length > 0)
  )
    return {
      subject: "speaker",
      message: "The replay gave the user's words to the agent, or the agent's to the user.",
      fix: "Replay prompts as user_message_chunk, and answers as agent_message_chunk.",
    };
  for (const [marks, text] of [
    [typed, user],
    [answered, agent],
  ] as const) {
    if (marks.some((mark) => text.split(mark).length > 2))
      return {
        subject: "twice",
        message: "The replay held a message twice.",
        fix: "Store and replay each message once.",
      };
    if (String(marksIn(text).filter((mark) => marks.includes(mark))) !== String(replayedOf(marks, text)))
      return {
        subject: "order",
        message: "The replay held the messages in another order than they had.",
        fix: "Replay messages in the order in which they were made.",
      };
  }
  const areKnown = turns.every(
    ({ prompt, attachments }) => prompt.length < PROMPT_KEPT && attachments.length === 0 && !prompt.startsWith("/"),
  );
  const added = turns.reduce((rest, { prompt }) => rest.replace(squeezed(prompt), ""), squeezed(user));
  if (
    !areKnown ||
    replay.isCut("user") ||
    added.length < FEWEST_ADDED ||
    marksIn(added).some((mark) => typed.includes(mark))
  )
    return undefined;
  return {
    subject: "added-text",
    message: `The replay showed as the user's words what they never wrote: ${show(user, 300)}.`,
  };
}

/** A replayed call may have another id than it had live, so calls are compared by their kinds alone. */
function lostKind({ replay, history }: Restore): Violation | undefined {
  const isCall = ({ type }: TranscriptItem): boolean => type === "tool_call";
  const isPlain = ({ kind = "other" }: TranscriptItem): boolean => kind === "other";
  const replayed = replay.items.filter(isCall);
  const plain = replayed.find(isPlain);
  const live = history.flatMap(({ transcript }) => transcript.items.filter(isCall));
  const kinds = new Set(replayed.map(({ kind }) => kind));
  const lost = live.find((call) => !kinds.has(call.kind));
  if (!plain || !lost || live.some(isPlain)) return undefined;
  return {
    subject: "tool-kind",
    severity: "note",
    message: `A tool call that had the kind ${show(lost.kind)} was replayed without it.`,
    fix: "Build a replayed tool_call with the code that builds a live one, so that it keeps its kind and its title.",
    evidence: [lost.at, plain.at],
  };
}

export default defineRule({
  id: "session/replay-content",
  severity: "warning",
  summary: "A replay holds each message once and in order, and as the user's only what the user wrote",
  harm: "A reopened conversation differs from the one that the user had.",
  rank: "misleading",
  fix: "Store the prompt as it came, apart from the context, reminders and tool results that you add for the model, and replay only that.",
  source: spec("session-setup#loading-a-session"),
  feature: "loadSession",
  needsModel: true,
  unexercised: "no load replayed a marked conversation in which every turn had ended well",
  create: ({ report, pass }) => ({
    end({ restores, turns }) {
      for (const restore of restores) {
        const { request, replay, history } = restore;
        const firstAt = firstMessageAt(replay);
        if (
          !asksForReplay(request) ||
          !request.result ||
          request.during ||
          !history.some((turn) => typedMarks(turn).length > 0)
        )
          continue;
        const own = turns.filter(
          ({ session, at }) => session.id === request.session?.id && at.event < request.at.event,
        );
        // A cancelled turn may have left a line about its being interrupted.
        if (!firstAt || own.length !== history.length) continue;
        const fault = faultOf(restore, own) ?? lostKind(restore);
        if (fault) report({ evidence: [request.at, firstAt, request.endedAt], ...fault });
        else pass();
      }
    },
  }),
});
