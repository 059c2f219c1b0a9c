import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { answerMarks, firstMessageAt, typedMarks } from "../../session/turn-facts.js";
import type { Restore, Turn } from "../../session/types.js";
import { PROMPT_KEPT } from "../../session/wire/prompts.js";
import { show, squeezed } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { damaged, damageIn } from "../damaged.js";
import { faultsOfReplayedCalls } from "./replayed-calls.js";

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

/** Only marked messages are looked for. A prompt or a last answer that is missing is a fault of session/load-replay. */
function changedMessage({ replay, history }: Restore): Violation | undefined {
  if (replay.isCut("user") || replay.isCut("agent")) return undefined;
  const holds = (speaker: "user" | "agent", said: string): boolean =>
    marksIn(said).every((mark) => replay.textOf(speaker).includes(mark));
  for (const { prompt, blocks, modelCalls, text: shown, at } of history) {
    const isKnown = blocks.length === 1 && prompt.length < PROMPT_KEPT && !prompt.startsWith("/");
    const messages = [
      { speaker: "user" as const, said: isKnown ? prompt : "", at },
      ...modelCalls.map(({ text = "", at }) => ({ speaker: "agent" as const, said: text, at })),
    ].filter(({ speaker, said }) => marksIn(said).length > 0 && (speaker === "user" || shown.includes(said.trim())));
    const hasAnswer = holds("agent", modelCalls.at(-1)?.text ?? "");
    for (const { speaker, said, at } of messages) {
      const evidence = [at, firstMessageAt(replay)];
      const damage = holds(speaker, said) && damageIn(said, replay.textOf(speaker));
      if (damage)
        return {
          subject: "text",
          ...damaged(`The ${speaker}'s message was replayed`, damage),
          fix: "Store each message whole and as it is, and replay it unchanged.",
          evidence,
        };
      if (speaker === "agent" && hasAnswer && !holds(speaker, said))
        return {
          subject: "words-before-call",
          message: `The replay left out what the agent had said before a tool call: ${show(said, 60)}.`,
          fix: "Store and replay every message of a turn, not only its last.",
          evidence,
        };
    }
  }
  return undefined;
}

export default defineRule({
  id: "session/replay-content",
  severity: "warning",
  summary: "A replay shows what the user saw live: each message and tool call once, in order and with its outcome",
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
        const faults = [faultOf(restore, own) ?? changedMessage(restore) ?? [], faultsOfReplayedCalls(restore)].flat();
        for (const fault of faults) report({ evidence: [request.at, firstAt, request.endedAt], ...fault });
        if (faults.length === 0) pass();
      }
    },
  }),
});
