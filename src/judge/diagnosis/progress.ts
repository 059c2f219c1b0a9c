import { modelBehaved, succeeded, wasDueAtModel, wasLeftAlone } from "../../session/turn-facts.js";
import type { Conversation } from "../../session/types.js";
import type { Stage } from "../../trace/events.js";
import { isExcuse } from "./agent-words.js";

/** How far a trace shows the agent working. */
export interface Progress {
  reached: Stage | undefined;
  /** A cancelled turn was answered, which stands for a whole one only where none was let run. */
  answeredCancel: boolean;
  letTurnRun: boolean;
  /** A turn went on for long enough to ask a model. */
  neededModel: boolean;
  usedModel: boolean;
  servesModel: boolean;
  /** Of the first few turns that were let run. `line` is all that one showed, if that was one short message. */
  answers: { prompt: string; line?: string; offersModels: boolean }[];
}

const ANSWERS_KEPT = 20;
const LONGEST_LINE = 1000;

export function progressOf(conversation: Conversation): Progress {
  const { turns, sessionsOpened, connections, servesModel } = conversation;
  const isInitialized = connections.some(({ initializeResult }) => initializeResult);
  const worked = turns.filter(
    (turn) =>
      (turn.ending === "result" && !isExcuse(turn, conversation)) ||
      (turn.repliedAt && !turn.timeout && !modelBehaved(turn)),
  );
  const isOpen = isInitialized && sessionsOpened > 0;
  let reached: Stage | undefined = isInitialized ? "initialize" : undefined;
  if (sessionsOpened > 0) reached = "session";
  if (isOpen && worked.some(({ cancel }) => !cancel)) reached = "turn";
  return {
    reached,
    answeredCancel: isOpen && worked.some(({ cancel }) => cancel),
    letTurnRun: turns.some(wasLeftAlone),
    neededModel: turns.some(wasDueAtModel),
    servesModel,
    answers: turns
      .filter(succeeded)
      .slice(0, ANSWERS_KEPT)
      .map(({ prompt, outputs, text, modelOption }) => ({
        prompt,
        line: outputs === 1 && text.length < LONGEST_LINE ? text : undefined,
        offersModels: modelOption !== undefined,
      })),
    usedModel: turns.some(({ modelCalls }) => modelCalls.length > 0),
  };
}
