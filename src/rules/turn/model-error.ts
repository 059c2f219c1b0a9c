import { detailsOf } from "../../judge/diagnosis/agent-words.js";
import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { type ModelEnding, modelEndingOf } from "../../session/model-endings.js";
import type { Turn } from "../../session/types.js";
import { stringsIn } from "../../support/json.js";
import { show } from "../../support/text.js";
import { expectEnding } from "../helpers.js";

/** Failures that say the same whichever provider they are from, so that an agent's own words may do. */
const OWN_WORDS: [kinds: RegExp, words: RegExp][] = [
  [/^http-40[13]$/, /auth|log ?in|sign ?in|credential|\bkey\b|token|permission|forbidden/i],
  [/^http-(402|429)$/, /rate.?limit|too many requests|quota|usage limit|credit|billing|capacity/i],
  [/^http-404$/, /not found|no such|does not exist|unknown model/i],
  [/^http-408$/, /timed? ?out/i],
  [/^http-5\d\d$/, /overloaded|unavailable|high demand|busy|capacity/i],
];
/** The fold keeps no more of an error, so the message may have come later. */
const LONGEST_WHOLE = 1000;

function lostMessageIn(turn: Turn, { kind, description, call }: ModelEnding): Violation | undefined {
  const { error, text, textCut, endedAt } = turn;
  const said = [error?.message, ...stringsIn(error?.data)].filter((words) => words !== undefined);
  const shown = [...said, text.replace(turn.prompt, "")].join(" ");
  if (textCut || said.some(({ length }) => length >= LONGEST_WHOLE) || shown.includes(call.failsWith ?? ""))
    return undefined;
  const saysSoByCode = [ERROR.authRequired, ERROR.quotaExceeded, ERROR.overloaded].some((code) => code === error?.code);
  if (OWN_WORDS.some(([kinds, words]) => kinds.test(kind) && (saysSoByCode || words.test(shown)))) return undefined;
  return {
    subject: "message",
    situation: "message",
    // Only what a provider says of a request that it refuses tells the user what to change.
    severity: /^http-4\d\d$/.test(kind) ? "warning" : "note",
    harm: "The user sees that the turn failed, and not why.",
    rank: "nuisance",
    message: `The model ${description}, and its message, with the words ${show(call.failsWith)}, did not reach the client, which got ${show(error ? detailsOf(error) : text, 200)}.`,
    fix: "Read the body of the provider's error, and put its message into yours.",
    evidence: [call.at, endedAt],
    fields: ["/error/message"],
    cause: [call.at],
  };
}

export default defineRule({
  id: "turn/model-error",
  severity: "warning",
  summary: 'A model that fails, or breaks off, does not give "end_turn", and its message reaches the user',
  harm: "The model fails, and the user sees a finished turn with no answer or half of one.",
  rank: "broken",
  fix: "Answer the prompt with a JSON-RPC error when the model's request fails, or its stream holds an error or ends without a finish reason.",
  inV2: {
    fix: 'Give the idle "stopReason": "error" and an `error` object when the model\'s request fails, or its stream holds an error or ends without a finish reason.',
    keyword: "SHOULD",
  },
  source: spec("prompt-turn#stop-reasons"),
  needsModel: true,
  unexercised: "the model never failed in a turn that was let run",
  fields: TURN_END_FIELDS,
  create(context) {
    /** An agent may pass the message on in a notice or a thought. */
    const toldInUpdate = new WeakSet<Turn>();
    return {
      update({ turn, body }) {
        const words = turn?.modelCalls.at(-1)?.failsWith;
        if (turn && words && JSON.stringify({ ...body, _meta: undefined }).includes(words)) toldInUpdate.add(turn);
      },
      turn(turn) {
        expectEnding(context, turn, /^(http-\d+|cut|stream-error|no-finish)$/);
        const ending = modelEndingOf(turn);
        if (!ending?.right || !ending.call.failsWith || turn.invalid || turn.garbled) return;
        const fault = toldInUpdate.has(turn) ? undefined : lostMessageIn(turn, ending);
        if (fault) context.report(fault);
        else context.pass("message");
      },
    };
  },
});
