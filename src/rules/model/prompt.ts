import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { ModelRequest } from "../../session/signals.js";
import { isLockedOut, succeeded, typedMarks } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { isRepeated, judgingTurnRequests, marksHeld, partsOf, Summaries, theRequest } from "./requests.js";

const HUGE_BYTES = 10_000;

const wasMovedToFile = (turn: Turn, { messages }: ModelRequest): boolean =>
  turn.request.length > HUGE_BYTES &&
  partsOf(messages.slice(-1)).some(({ mentions }) => mentions?.includes("resource"));

export default defineRule({
  id: "model/prompt",
  severity: "warning",
  summary: "All the text of a prompt is in each of its turn's requests, once",
  harm: "The model answers something other than what the user wrote.",
  rank: "misleading",
  fix: "Pass on every text block of the prompt, not only the first or the last, and keep it for the whole turn.",
  source: spec("prompt-turn#2-agent-processing"),
  explains: ["turn/empty"],
  needsModel: true,
  unexercised: "no marked prompt was looked for in a request to the model",
  create(context) {
    const { conversation, report } = context;
    const summaries = new Summaries();
    const listeners = judgingTurnRequests(context, (request, turn) => {
      const faults = typedMarks(turn).length > 0 ? faultsIn(request, turn) : undefined;
      // After a round of tools, a summary may take the place of the prompt too.
      const mayBeSummed = faults?.[0]?.subject === "text" && turn.modelCalls.length > 1 && summaries.areIn(request);
      return mayBeSummed ? undefined : faults;
    });
    const askedWithout = new Map<Turn, ModelRequest["call"]>();
    const passedOn = new Set<Turn>();
    return {
      modelRequest(request) {
        summaries.note(request);
        listeners.modelRequest?.(request);
        // A request that holds nothing of the prompt is taken for a side call.
        const turn = conversation.turns.at(-1);
        if (request.turn || !turn || turn.ending || request.tools.length === 0) return;
        // A slash command may ask the model in words of its own.
        if (turn.command) return;
        const held = marksHeld(request.messages);
        if (typedMarks(turn).some((mark) => held.has(mark))) passedOn.add(turn);
        else if (!wasMovedToFile(turn, request)) askedWithout.set(turn, request.call);
      },
      turn(turn) {
        listeners.turn?.(turn);
        const call = passedOn.has(turn) ? undefined : askedWithout.get(turn);
        if (
          !call ||
          turn.modelCalls.length > 0 ||
          typedMarks(turn).length === 0 ||
          !succeeded(turn) ||
          isLockedOut(turn)
        )
          return;
        report({
          subject: "text",
          message: `${theRequest(turn, call)} holds nothing of the prompt, and no other was made in the turn.`,
          fix: "Add the new prompt to the messages before you ask the model.",
          evidence: [turn.at, call.at, turn.endedAt],
          failed: [turn],
        });
      },
    };
  },
});

function faultsIn({ messages, call }: ModelRequest, turn: Turn): Violation[] {
  const [typed, held] = [typedMarks(turn), marksHeld(messages)];
  const lost = typed.findIndex((mark) => !held.has(mark));
  const start = theRequest(turn, call);
  if (lost >= 0)
    return [
      {
        subject: "text",
        message: `${start} lacks piece ${lost + 1} of the ${typed.length} pieces of text in the prompt.`,
      },
    ];
  if (!typed.some((mark) => isRepeated(messages, mark))) return [];
  return [
    {
      subject: "twice",
      // An agent may mean to restate the task behind a summary.
      severity: turn.fullContext ? "note" : undefined,
      message: `${start} holds the prompt twice.`,
      fix: "Add the prompt to the history in one place only.",
    },
  ];
}
