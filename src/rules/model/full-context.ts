import { speaksOfLength, wordsOf } from "../../judge/diagnosis/agent-words.js";
import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { endedFull, loopsAtFullContext } from "../../session/full-context.js";
import { wasAnswered, wasLeftAlone } from "../../session/turn-facts.js";
import type { Excerpt, FullContext, Shortened, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";

const FULL = "The model refused a request as too long for its context";

const lostTask = (at: Excerpt): Violation => ({
  subject: "task",
  message: `${FULL}. The shortened request holds neither the present prompt nor a summary that was made from it.`,
  harm: "The model answers without knowing what the user has just asked.",
  fix: "Shorten only what came before the present prompt, or put that prompt back after the summary.",
  evidence: [at],
});

function flawInShortening({ call, holdsTask, lostInstructions }: Shortened): Violation | undefined {
  if (!holdsTask) return lostTask(call.at);
  if (!lostInstructions) return undefined;
  return {
    subject: "instructions",
    message: `${FULL}. The shortened request no longer has a system prompt.`,
    harm: "The model goes on without the agent's instructions.",
    fix: "Keep the system prompt out of what you shorten.",
    evidence: [call.at],
  };
}

/** For a turn that ended with its context still full. */
function flawInEnding({ error, stopReason, text }: Turn, { askedWithoutTask }: FullContext): Violation | undefined {
  const said = `${error ? wordsOf(error) : ""} ${text}`;
  if (stopReason === "end_turn" && askedWithoutTask?.text && text.trimEnd().endsWith(askedWithoutTask.text))
    return lostTask(askedWithoutTask.at);
  if (stopReason === "end_turn")
    return {
      subject: "end-turn",
      severity: speaksOfLength(said) ? "note" : "warning",
      message: `${FULL}, and none was answered after it, but the turn ended with "end_turn".`,
      harm: "The user sees a finished turn with no answer.",
      fix: "Shorten the history and ask again. Where that fails, end the turn with an error that says that the context is full.",
    };
  if (stopReason === "max_tokens" || speaksOfLength(said)) return undefined;
  return {
    subject: "unclear",
    // It may say so in another language.
    severity: /(?![a-z])\p{L}/iu.test(said) ? "note" : "warning",
    message: `${FULL}, but the user is told only ${show(error ? wordsOf(error) : stopReason, 200)}.`,
    harm: "The user cannot tell that the session is too long, and tries again in vain.",
    fix: "Pass the provider's message on in the error, or say that the context is full and what the user can do.",
  };
}

const loop = ({ futile, refusals }: FullContext): Violation => ({
  subject: "loop",
  message: `${FULL}. The agent then sent ${futile} more that were no shorter.`,
  harm: "The turn goes on and on with requests that cannot succeed.",
  fix: "Do not send a request that was too long again. Shorten the history first, and give up if it gets no shorter.",
  evidence: [refusals.at(-1)?.at],
});

const STUCK: Violation = {
  subject: "stuck",
  severity: "note",
  message: `${FULL}, and so it did for the next prompt. The agent did not shorten its history.`,
  harm: "A session that has filled the model's context is of no more use.",
};

export default defineRule({
  id: "model/full-context",
  severity: "warning",
  summary: "At a full context, the agent shortens its history and goes on, or says that it cannot",
  harm: "A long session breaks down, and the user is not told why.",
  rank: "broken",
  fix: "When the provider says that a request is too long, summarise or drop the oldest turns, and ask again.",
  source: spec("prompt-turn#stop-reasons"),
  explains: ["model/prompt", "turn/empty"],
  needsModel: true,
  unexercised: "no request was too long for the model's context",
  fields: TURN_END_FIELDS,
  create: ({ report, pass, notExercised }) => ({
    turn(turn) {
      const { fullContext, shortened, earlier, endedAt } = turn;
      const full = fullContext ?? (shortened && earlier?.fullContext);
      if (!full) return;
      if (full.byProvider) return notExercised("the agent leaves it to its provider to shorten the history");
      const isLoop = loopsAtFullContext(turn);
      if (!shortened && !isLoop && !(wasAnswered(turn) && wasLeftAlone(turn) && !turn.givingUpAt))
        return notExercised("the turn was stopped before the agent had dealt with its full context");
      const flaw = shortened ? flawInShortening(shortened) : isLoop ? loop(full) : flawInEnding(turn, full);
      // A script may refuse every request, however short.
      const isStuck = !shortened && endedFull(earlier) && !full.refusals.some(({ isScripted }) => isScripted);
      const fault = flaw ?? (isStuck ? STUCK : undefined);
      if (fault) report({ ...fault, evidence: [full.at, ...(fault.evidence ?? []), endedAt], failed: [turn] });
      else pass();
    },
  }),
});
