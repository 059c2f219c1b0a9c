import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { succeeded } from "../../session/turn-facts.js";
import type { ModelCall, Turn } from "../../session/types.js";
import { show, showTime, squeezed } from "../../support/text.js";

/** Back-offs are often shortened at random, by up to about a quarter. */
const SHARE_OF_WAIT = { fair: 0.95, jittered: 0.7 };
const BREAKS = ["cut", "stream-error", "no-finish"];
/** A shorter piece of the model's text may as well be in words of the agent's own. */
const TELLING = 8;

/** What a request asked for. */
interface Asking {
  /** With its dialect. A limit on one model says nothing of another. */
  model: string;
  /** It holds the start of an answer, so a real model would go on from there. */
  goesOn: boolean;
}

type Outcome = Violation | "pass" | undefined;

function judgeWait(failed: ModelCall, retry: ModelCall | undefined, { givingUpAt }: Turn): Outcome {
  const { retryAfterMs: waitMs, endedAt, serves } = failed;
  if (!waitMs || !endedAt) return undefined;
  const told = `The model answered with ${serves.replace("http-", "HTTP ")} and a wait of ${showTime(waitMs)}`;
  if (!retry) {
    const idleMs = givingUpAt ? awakeBetween(endedAt, givingUpAt) : 0;
    if (idleMs < waitMs + PATIENCE.retry) return undefined;
    return {
      subject: "late",
      severity: "note",
      harm: "The user waits far longer than the provider asked.",
      message: `${told}. After ${showTime(idleMs)}, the agent had neither asked again nor ended the turn.`,
      evidence: [failed.at, givingUpAt],
    };
  }
  // The provider's clock does not stop while acp-check stands still.
  const waitedMs = retry.at.t - endedAt.t;
  if (waitedMs >= waitMs * SHARE_OF_WAIT.fair) return "pass";
  return {
    subject: "early",
    severity: waitedMs < waitMs * SHARE_OF_WAIT.jittered ? "warning" : "note",
    message: `${told}, and the agent asked again after ${showTime(waitedMs)}.`,
    evidence: [failed.at, retry.at],
  };
}

function judgeText(broken: ModelCall, retry: ModelCall, turn: Turn): Outcome {
  const said = squeezed(retry.text ?? "");
  const start = said.slice(0, TELLING);
  const isRedone = BREAKS.includes(broken.serves) && retry.serves === "text" && retry.text === broken.text;
  if (!isRedone || !succeeded(turn) || said.lastIndexOf(start) > 0 || start.length < TELLING) return undefined;
  const shown = squeezed(turn.text);
  const [first, last] = [shown.indexOf(start), shown.lastIndexOf(start)];
  if (first < 0 || squeezed(turn.prompt).includes(start)) return undefined;
  // Words of the agent's own between the two tell the user that it began again.
  if (first === last || !said.startsWith(shown.slice(first, last))) return "pass";
  const isInV2 = turn.connection.version === 2;
  const isOneMessage = turn.transcript.items.some(({ text }) => squeezed(text).split(start).length > 2);
  return {
    subject: "text-twice",
    // In v1 a chunk cannot be taken back, so whoever retries must choose between evils.
    severity: isInV2 && isOneMessage ? "warning" : "note",
    harm: "The user reads the start of the answer twice, with nothing to say why.",
    rank: "cosmetic",
    message: `The model's stream broke off and the agent asked again, so the client shows ${show(turn.text)}.`,
    fix: isInV2
      ? "Before a retry, take back what was shown: send an agent_message with its messageId and empty content."
      : "A chunk cannot be taken back, so say that the answer begins again, or leave out what has been shown.",
    evidence: [broken.at, retry.at, turn.endedAt],
  };
}

export default defineRule({
  id: "turn/retries",
  severity: "warning",
  summary: "A retry waits for as long as the provider asks, and shows no text twice",
  harm: "Retries are used up while the limit still holds, and the turn fails where waiting would have saved it.",
  rank: "nuisance",
  fix: "Take the wait from `retry-after`, in seconds, or from Gemini's `RetryInfo`. If it is too long, end the turn with the provider's error.",
  source: "https://www.rfc-editor.org/rfc/rfc9110#field.retry-after",
  needsModel: true,
  isIntermittent: true,
  unexercised: "the agent never asked again after a failure that named a wait, or after a stream that broke off once",
  create({ report, pass }) {
    const askings = new WeakMap<ModelCall, Asking>();
    return {
      modelRequest({ call, model, messages, promptAt = 0 }) {
        const last = messages.slice(promptAt).findLast(({ role }) => role === "assistant");
        const goesOn = last?.parts.every(({ kind }) => kind !== "call") === true;
        askings.set(call, { model: `${call.dialect} ${model}`, goesOn });
      },
      turn(turn) {
        for (const [index, call] of turn.modelCalls.entries()) {
          const retry = turn.modelCalls[index + 1];
          const again = retry && askings.get(retry);
          if (retry && (!again || again.model !== askings.get(call)?.model)) continue;
          const outcome = judgeWait(call, retry, turn) ?? (retry && !again?.goesOn && judgeText(call, retry, turn));
          if (outcome === "pass") pass();
          else if (outcome) report(outcome);
        }
      },
    };
  },
});
