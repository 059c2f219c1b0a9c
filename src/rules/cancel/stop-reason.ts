import type { Trial } from "../../judge/diagnosis/cancel-race.js";
import { trialsOf } from "../../judge/diagnosis/cancel-race.js";
import { hung } from "../../judge/diagnosis/diagnosis.js";
import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { Turn } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import { show, showTime } from "../../support/text.js";
import { REPLACED_SESSION, tiesOfWrongStop } from "../origins.js";
import { reportTrials, type TrialFault, withSubjects } from "./subjects.js";

export default defineRule({
  id: "cancel/stop-reason",
  severity: "error",
  summary: 'A cancelled turn ends with the stop reason "cancelled"',
  harm: "The user presses Stop, and the turn goes on, or is shown as finished or failed.",
  rank: "broken",
  fix: 'Before you answer, check whether the turn was cancelled, and if so return { "stopReason": "cancelled" }. Catching an error is not enough: some libraries, such as the Vercel AI SDK, end a stream quietly on abort.',
  inV2: {
    fix: 'When the work has stopped, send a state_update of "idle" with "stopReason": "cancelled", not "error" or "end_turn". Catching an error is not enough: some libraries end a stream quietly on abort.',
  },
  source: spec("prompt-turn#cancellation"),
  explains: ["process/hang", "turn/completes", "cancel/model-request-aborted", "cancel/tool-process-stopped"],
  keyword: "MUST",
  covers: ["CANCEL-001"],
  isDueUnderStrict: true,
  unexercised: "no turn was cancelled while it ran",
  fields: TURN_END_FIELDS,
  create: ({ report, pass, notExercised }) => ({
    end(conversation) {
      const trials = trialsOf(conversation);
      const faults: TrialFault[] = [];
      for (const trial of trials) {
        const { turn, cancel, outcome } = trial;
        if (outcome === "wrong") continue;
        if (outcome === "cancelled") pass();
        else if (hung(turn, conversation)) {
          faults.push([
            {
              ...placeOf(trial),
              subject: cancel.moment,
              symptom: "no answer",
              isChance: false,
              message: `The turn was cancelled, but ${turn.receipt ? "no idle had come" : "its prompt had no answer"} ${showTime(awakeBetween(cancel.at, turn.endedAt))} later.`,
              stderr: turn.timeout?.stderr,
              ...tiesOfWrongStop(turn, false),
              fix: `On a cancel, stop waiting for the model, tools and permissions, and ${confirming(turn)}.`,
            },
            trial,
          ]);
        } else notExercised(whyUnjudged(trial));
      }

      const sound = trials.filter(({ outcome }) => outcome === "cancelled");
      const wrong = trials.filter(({ outcome }) => outcome === "wrong");
      // An agent that sits out whatever it waits for is also caught at that between two steps, but only by chance.
      const sitsOut = wrong.some(({ forced, cancel }) => forced && cancel.heldBy);
      // Another wrong answer is another fault.
      for (const alike of groupBy(wrong, ({ turn }) => show([turn.error?.code, turn.givenStopReason])).values()) {
        for (const [subject, trial] of withSubjects(conversation, alike, sound)) {
          const { error, givenStopReason } = trial.turn;
          const ending = error ? `error ${error.code} ${show(error.message)}` : show(givenStopReason);
          faults.push([
            {
              ...placeOf(trial),
              subject,
              symptom: `${trial.forced ? "went on, then " : ""}${error ? `error ${error.code}` : (givenStopReason ?? "no stop reason")}`,
              isChance: trial.forced && !sitsOut ? false : undefined,
              message: `The turn was cancelled, but it ended with ${ending}. Expected "cancelled". ${trial.proof}`,
              ...adviceOn(trial),
            },
            trial,
          ]);
        }
      }
      reportTrials({ report, pass }, faults, [...sound, ...faults.map(([, trial]) => trial)]);
    },
  }),
});

const confirming = ({ connection }: Turn): string =>
  connection.version === 1
    ? 'return { "stopReason": "cancelled" }'
    : 'send a state_update of "idle" with "stopReason": "cancelled"';

const placeOf = ({ turn, cancel }: Trial): Pick<Violation, "evidence" | "failed" | "cause"> => ({
  evidence: [cancel.moment === "immediate" ? turn.at : undefined, cancel.at, turn.endedAt],
  failed: [turn],
  cause: [turn.invalid ? turn.repliedAt : turn.unreadableReply],
});

function whyUnjudged({ outcome, turn }: Trial): string {
  if (outcome === "raced")
    return 'turns ended too fast to tell a cancel from a race; the scripted model, or a longer "prompts.long", holds one open';
  return turn.ending === "exit"
    ? "the agent exited before it answered the cancel"
    : "the answer to the cancel was not seen";
}

function adviceOn(trial: Trial): Partial<Violation> {
  const wasHeeded = (trial.latencyMs ?? 0) < PATIENCE.readingCancel;
  const ties = tiesOfWrongStop(trial.turn, wasHeeded);
  if (wasHeeded) return ties;
  return { ...ties, ...(trial.cancel.moment === "after-load" ? REPLACED_SESSION : { fix: fixForUnheeded(trial) }) };
}

function fixForUnheeded({ turn, cancel: { moment, point } }: Trial): string {
  if (point && moment !== "immediate")
    return `Keep one abort signal for the whole turn, from its prompt to its answer, so that a cancel between two steps is not lost. Keep reading stdin meanwhile. Then stop the work and ${confirming(turn)}.`;
  const hint =
    moment === "immediate"
      ? "Register the turn before your first await, so that a cancel right behind the prompt finds it."
      : "Keep reading stdin while a turn runs.";
  return `${hint} Then stop the work and ${confirming(turn)}.`;
}
