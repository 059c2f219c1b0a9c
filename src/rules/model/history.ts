import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { ModelRequest } from "../../session/signals.js";
import { answerMarks, turnsBefore, typedMarks } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import type { MessageOutline, Role, ServedCall } from "../../trace/outline.js";
import { REPLACED_SESSION } from "../origins.js";
import { lostRoundIn, Restarts } from "./kept-history.js";
import { mayHaveShortened, OldTurns, wasWhole } from "./old-turns.js";
import { isRepeated, judgingTurnRequests, marksHeld, partsOf, Summaries, theRequest } from "./requests.js";

/** So many of the latest turns are compared closely. */
const TURNS_LOOKED_AT = 4;

function rememberedBy(turn: Turn): Turn[] {
  const turns = [...turnsBefore(turn, TURNS_LOOKED_AT), turn];
  return turns
    .slice(turns.findLastIndex(mayHaveShortened) + 1, -1)
    .filter(({ endedAt, modelCalls }) => endedAt && endedAt.event < turn.at.event && modelCalls.length > 0);
}

const holds = ({ parts }: MessageOutline, mark: string): boolean => parts.some(({ marks }) => marks?.includes(mark));

/** Who says a text, if it is only ever a message by itself. A transcript in one message says in words who spoke. */
function speakersOf(messages: MessageOutline[], [mark = ""]: string[], text: string | undefined): Role[] {
  const holders = messages.filter((message) => holds(message, mark));
  const areBare = holders.every(({ parts }) => parts.length === 1 && parts[0]?.length === text?.length);
  return areBare ? holders.map(({ role }) => role) : [];
}

/** Which side of an earlier turn is given to another speaker, and to whom. */
function wrongSpeakerIn(messages: MessageOutline[], earlier: Turn): { what: string; role: Role } | undefined {
  const ofAnswer = speakersOf(messages, answerMarks(earlier), earlier.modelCalls.at(-1)?.text);
  if (ofAnswer[0] && !ofAnswer.includes("assistant")) return { what: "the model's own answer to", role: ofAnswer[0] };
  const ofPrompt = speakersOf(messages, typedMarks(earlier), earlier.prompt);
  if (ofPrompt.includes("assistant") && !ofPrompt.includes("user"))
    return { what: "the earlier prompt", role: "assistant" };
  return undefined;
}

function callWithoutArguments(messages: MessageOutline[], { modelCalls }: Turn): ServedCall | undefined {
  const isEmpty = (length: number): boolean => length <= "{}".length;
  const emptyIds = partsOf(messages).flatMap(({ kind, id, length }) => (kind === "call" && isEmpty(length) ? id : []));
  return modelCalls
    .flatMap(({ reply }) => reply?.calls ?? [])
    .find(({ id, input }) => emptyIds.includes(id) && !isEmpty(input.length));
}

/** What is wrong with how a request holds one earlier turn, to follow "the request to the model". */
function flawIn(
  request: ModelRequest,
  held: Set<string>,
  earlier: Turn,
): (Violation & { message: string }) | undefined {
  const { messages } = request;
  const [typed, answered] = [typedMarks(earlier), answerMarks(earlier)];
  const lacks = (marks: string[]): boolean => marks.length > 0 && !marks.some((mark) => held.has(mark));
  const prompt = show(earlier.prompt, 60);
  if (earlier.stopReason === "refusal" && typed.some((mark) => held.has(mark)))
    return {
      subject: "refused-prompt",
      severity: "note",
      message: "still holds the prompt that was refused.",
      fix: 'After "refusal", take that prompt and all that followed it out of the history, as the client will have.',
    };
  if (earlier.stopReason === "cancelled" && lacks(typed))
    return {
      subject: "cancelled-prompt",
      severity: "note",
      message: "no longer holds the prompt that was stopped.",
      fix: 'Keep a stopped prompt in the history, so that the user can say "go on".',
    };
  // The model repeats its last step to an agent that asks it to go on.
  const isSaidOnce = (mark: string): boolean =>
    earlier.modelCalls.filter(({ serves, text }) => serves === "text" && text?.includes(mark)).length <= 1;
  if ([...typed, ...answered.filter(isSaidOnce)].some((mark) => isRepeated(messages, mark)))
    return {
      subject: "twice",
      message: `holds the earlier turn ${prompt}, or part of it, twice.`,
      fix: "Add each message to the history once, also when you restore a session or try a request again.",
    };
  if (!wasWhole(earlier)) return undefined;
  if (lacks(typed))
    return {
      subject: "prompt",
      message: `lacks the earlier prompt ${prompt}${lacks(answered) ? " and its answer" : ""}.`,
    };
  if (lacks(answered)) return { subject: "answer", message: `lacks the model's own answer to ${prompt}.` };
  const wrong = wrongSpeakerIn(messages, earlier);
  if (wrong)
    return {
      subject: "speaker",
      message: `holds ${wrong.what} ${prompt} as a message of the ${wrong.role}.`,
      fix: "Store each message with its role: prompts go back as the user's, and the model's answers as the assistant's.",
    };
  const emptied = callWithoutArguments(messages, earlier);
  if (emptied)
    return {
      subject: "call-arguments",
      severity: "note",
      message: `holds an earlier call of ${show(emptied.name)} with no arguments, so the model does not know what it did.`,
      fix: "Store a call's arguments in the history once all their pieces have arrived.",
    };
  return lostRoundIn(request, held, earlier);
}

const isLostByLoad = ({ subject }: Violation, { actions }: Turn): boolean =>
  (subject === "prompt" || subject === "answer") &&
  actions.some(({ method, elsewhere }) => !elsewhere && (method === "session/load" || method === "session/resume"));

function areInOrder({ messages }: ModelRequest, turns: Turn[]): boolean {
  const placeOf = (role: string, [mark = ""]: string[]): number =>
    messages.findIndex((message) => message.role === role && holds(message, mark));
  const places = turns
    .flatMap((turn) => [placeOf("user", typedMarks(turn)), placeOf("assistant", answerMarks(turn))])
    .filter((place) => place >= 0);
  return places.every((place, index) => place >= (places[index - 1] ?? 0));
}

export default defineRule({
  id: "model/history",
  severity: "warning",
  summary:
    "Earlier prompts, answers and tool calls are in the session's later requests, once and in order, also after a restart",
  harm: "The model forgets or muddles what was said earlier in the conversation.",
  rank: "misleading",
  fix: "Keep each session's messages, and send them with every request. Keep them through a cancel or an error, and store them for session/load and session/resume.",
  source: spec("session-setup"),
  needsModel: true,
  unexercised: "no request to the model followed a whole, marked turn that its history had to keep",
  create(context) {
    // A flaw stays in every later request, and only the first shows what led to it.
    const reported = new Set<Turn>();
    const summaries = new Summaries();
    const restarts = new Restarts();
    const oldTurns = new OldTurns();
    const listeners = judgingTurnRequests(context, (request, turn) => {
      const remembered = rememberedBy(turn);
      const earlier = remembered.filter((other) => typedMarks(other).length > 0 && !reported.has(other));
      const held = marksHeld(request.messages);
      const ofRestart = restarts.flawsIn(request, turn);
      const isLost = (other: Turn): boolean =>
        [...typedMarks(other), ...answerMarks(other)].some((mark) => !held.has(mark)) ||
        lostRoundIn(request, held, other) !== undefined;
      const loss = oldTurns.lossIn(turn, held, remembered);
      if ((loss || earlier.some(isLost)) && summaries.areIn(request)) {
        context.notExercised("the agent put a summary in the place of its history, as it may");
        return undefined;
      }
      const start = theRequest(turn, request.call);
      const faults: Violation[] = earlier.flatMap((other) => {
        const flaw = flawIn(request, held, other);
        if (flaw) reported.add(other);
        return flaw
          ? {
              ...flaw,
              ...(isLostByLoad(flaw, other) && REPLACED_SESSION),
              message: `${start} ${flaw.message}`,
              evidence: [other.at, other.modelCalls.at(-1)?.at],
            }
          : [];
      });
      // A restart is to blame only if the agent had no other occasion to shorten its history.
      if (faults.every(({ severity }) => severity === "note") && remembered.length > 0 && !summaries.areIn(request))
        faults.push(...ofRestart.map((flaw) => ({ ...flaw, message: `${start} ${flaw.message}` })));
      if (loss && faults.every(({ severity }) => severity === "note"))
        return [...faults, { ...loss, message: `${start} ${loss.message}` }];
      if (faults.length > 0) return faults;
      if (!earlier.some(wasWhole)) return undefined;
      if (areInOrder(request, earlier.filter(wasWhole))) return [];
      for (const other of earlier) reported.add(other);
      return [
        {
          subject: "order",
          message: `${start} holds earlier prompts and answers in another order than they had.`,
          fix: "Store and restore messages in the order in which they were made.",
        },
      ];
    });
    return {
      ...listeners,
      modelRequest(request) {
        summaries.note(request);
        oldTurns.note(request);
        listeners.modelRequest?.(request);
      },
    };
  },
});
