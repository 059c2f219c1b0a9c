import { hung } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { legiblePart, succeeded, wasAnswered, wasLeftAlone } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { listed, show, squeezed } from "../../support/text.js";
import type { Filler } from "../../trace/outline.js";
import { BROKEN_TURN } from "../explanations.js";

const PHRASES: Record<Filler, string> = {
  comment: 'a comment line, which starts with ":"',
  "no-choices": "an opening chunk with no choices",
  ping: "an event that only keeps it alive",
  "empty-delta": "an empty delta after its first words",
};

function showedAnswer(turn: Turn): boolean {
  const said = turn.modelCalls.at(-1)?.text;
  return succeeded(turn) && Boolean(said) && squeezed(turn.text).includes(squeezed(legiblePart(said ?? "")));
}

export default defineRule({
  id: "turn/fillers",
  severity: "warning",
  summary: "The parts of the model's stream that say nothing are skipped",
  harm: "With some providers, or whenever one is slow, the user gets an error or half an answer.",
  rank: "broken",
  fix: "Skip comment lines, chunks with no choices, empty deltas and events of a type that you do not know. Only a finish reason ends the answer.",
  source: "https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation",
  explains: [...BROKEN_TURN, "process/crash"],
  needsModel: true,
  unexercised: "no streamed answer with fillers could be compared with one that had none",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const [call] = turn.modelCalls;
      const fillers = call?.serves === "text" ? call.reply?.fillers : undefined;
      if (!call?.text || !fillers || !wasLeftAlone(turn)) return;
      if (showedAnswer(turn)) return pass();
      const hasControl = conversation.turns.some(
        (other) => !other.modelCalls[0]?.reply?.fillers && showedAnswer(other),
      );
      if (!hasControl || !(wasAnswered(turn) || turn.ending === "exit" || hung(turn, conversation))) return;
      // Its first words come after all but the empty delta.
      const gotPast = turn.text.includes(call.text.slice(0, 8));
      const suspects = gotPast ? fillers.slice(-1) : fillers;
      report({
        subject: "stream",
        message: `The model's stream held ${listed(suspects.map((filler) => PHRASES[filler]))}, and ${turn.stopReason ? `the client got only ${show(turn.text)}` : `the prompt ${failureOf(turn)}`}. An answer with none of that came through.`,
        evidence: [call.at, turn.endedAt],
        stderr: turn.stopReason ? undefined : turn.connection.stderr,
        failed: [turn],
      });
    },
  }),
});
