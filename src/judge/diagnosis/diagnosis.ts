// Why each request and turn ended as it did, and whose doing that is.

import { isLogin, SETUP_METHODS } from "../../protocol/methods.js";
import {
  hasOutput,
  isLockedOut,
  modelBehaved,
  succeeded,
  wasDueAtModel,
  wentToOtherModel,
} from "../../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Conversation, Turn } from "../../session/types.js";
import { type Guess, guessAt, guessAtError, isExcuse, speaksOfSetup } from "./agent-words.js";
import { endedAsExpected } from "./expected.js";
import { wasHindered } from "./hindrances.js";
import { reasonForTimeout } from "./timeouts.js";

/** Rules report `agent`. All but `ok` and `expected` keep a run from passing, unless a finding accounts for them. */
export type Kind = "ok" | "expected" | "setup" | "harness" | "agent" | "unknown";

const KINDS = {
  answered: "ok",
  /** An error that nothing but the agent explains. */
  refused: "agent",
  hang: "agent",
  crash: "agent",
  login: "setup",
  "no-model": "setup",
  "no-service": "setup",
  /** Its first answer asked no model, and sounds like a failure. */
  apology: "setup",
  /** A turn did without the scripted model, before any had reached it. */
  unasked: "setup",
  "other-version": "setup",
  "misnamed-tool": "setup",
  "other-copy": "harness",
  /** It was waiting for the client, or for a reply that the scripted model held. */
  "client-wait": "harness",
  "given-up": "harness",
  limit: "harness",
  /** A prompt's error, where its model may have failed unseen. */
  unclear: "unknown",
  busy: "unknown",
  /** A turn did without the scripted model, though others reached it. */
  bypass: "unknown",
  "trace-ends": "unknown",
  "cut-short": "unknown",
} satisfies Record<string, Kind>;

export type Reason = keyof typeof KINDS;
export type Step = "protocol" | "login" | "session" | "model";

export interface Diagnosis {
  kind: Kind;
  /** Also where the ending was expected, since a rule may know that this one was not called for. */
  reason: Reason;
  /** The step that it blocks, on the way to a first working turn. */
  step?: Step;
  /** `words` are the agent's own, or else those of the event that stopped the trace. */
  evidence: { connection: AgentProcess; request?: ClientRequest; words?: string };
}

type Cause = { reason: Reason; words?: string };

const diagnosed = new WeakMap<ClientRequest, Diagnosis>();

/** Later events can clear or convict the agent, so until the trace is over this says only how things stand. */
export function diagnose(exchange: ClientRequest | Turn, conversation: Conversation): Diagnosis {
  const request = "request" in exchange ? exchange.request : exchange;
  const diagnosis = diagnosed.get(request) ?? ofRequest(request, conversation);
  if (conversation.isOver) diagnosed.set(request, diagnosis);
  return diagnosis;
}

/** For what befell a process, and none of its requests in particular. */
export function diagnoseProcess(connection: AgentProcess, { reason, words }: Cause, step?: Step): Diagnosis {
  return { kind: KINDS[reason], reason, step, evidence: { connection, words } };
}

/** An agent that quit at once, saying that it has no account or no model, has not crashed. */
export function reasonToQuit({ exit, stderr }: AgentProcess, conversation: Conversation): Guess | undefined {
  const { turns, proven } = conversation;
  return exit?.unprompted && !proven && !turns.some(hasOutput) ? guessAt(stderr.filter(speaksOfSetup)) : undefined;
}

function ofRequest(request: ClientRequest, conversation: Conversation): Diagnosis {
  const { reason, words } = causeOf(request, conversation);
  const evidence = { connection: request.connection, request, words };
  if (reason === "answered") return { kind: "ok", reason, evidence };
  if (endedAsExpected(request, conversation)) return { kind: "expected", reason, evidence };
  const step = stepBlockedBy(request, reason, conversation);
  const mayBeOurs = wasHindered(conversation) && request.ending !== "garbled";
  return { kind: step && (mayBeOurs || KINDS[reason] === "unknown") ? "setup" : KINDS[reason], reason, step, evidence };
}

function causeOf(request: ClientRequest, conversation: Conversation): Cause {
  const { ending, error, timeout, turn, connection, gaveUpAt } = request;
  const { proven, servesModel } = conversation;
  if (ending === "result") return turn ? causeOfAnswer(turn, conversation) : { reason: "answered" };
  if (timeout) return reasonForTimeout(request, timeout, conversation);
  if (ending === "exit") return reasonToQuit(connection, conversation) ?? { reason: "crash" };
  if (ending !== "error" || !error) return { reason: gaveUpAt ? "given-up" : "trace-ends" };
  const guess = guessAtError(error, turn !== undefined);
  if (!turn) return guess ?? { reason: "refused" };
  // An agent that has used the scripted model has no provider to blame.
  if (guess && (proven !== "model" || guess.reason === "other-copy")) return guess;
  return { reason: proven === "model" || (proven && servesModel) ? "refused" : "unclear" };
}

function causeOfAnswer(turn: Turn, conversation: Conversation): Cause {
  const { proven, servesModel, header } = conversation;
  const { script, modelCalls, attachments, prompt, previous, stopReason, outputs } = turn;
  if (modelCalls.length > 0 || isLockedOut(turn) || wentToOtherModel(turn)) return { reason: "answered" };
  if (isExcuse(turn, conversation)) return guessAt([turn.text]) ?? { reason: "apology", words: turn.text };
  if (proven !== "model") return { reason: servesModel && wasDueAtModel(turn) ? "unasked" : "answered" };
  const mayAnswerItself =
    header?.own || attachments.length > 0 || prompt.startsWith("/") || (previous && !modelBehaved(previous));
  // An empty turn is a finding.
  const isBypass = script && succeeded(turn) && !mayAnswerItself && (outputs > 0 || stopReason !== "end_turn");
  return isBypass ? { reason: "bypass", words: turn.text } : { reason: "answered" };
}

function stepBlockedBy(request: ClientRequest, reason: Reason, conversation: Conversation): Step | undefined {
  const { turn, method, ending } = request;
  const { proven, servesModel, contact, sessionsOpened } = conversation;
  const isPastSetup = proven === "model" || (proven && !servesModel);
  if (isPastSetup || ending === "abandoned" || !(turn || SETUP_METHODS.includes(method))) return undefined;
  if (isLogin(method) || (reason === "login" && !(turn && contact.unservedRoutes.length > 0))) return "login";
  if (!turn && reason === "no-model") return "model";
  if (method === "initialize") return "protocol";
  // A session that did open shows that the set-up allows one.
  if (!turn) return sessionsOpened > 0 ? undefined : "session";
  // With a model of its own, other failures have other reasons.
  return servesModel || KINDS[reason] === "setup" || wasHindered(conversation) ? "model" : undefined;
}

/** Whether its time ran out, and nothing that the client did or the agent needed explains that. */
export const hung = (exchange: ClientRequest | Turn, conversation: Conversation): boolean =>
  diagnose(exchange, conversation).reason === "hang";

/** Whether a sound request got an error that the agent's surroundings are not known to explain. */
export function wasRefused(exchange: ClientRequest | Turn, conversation: Conversation): boolean {
  const { reason, evidence } = diagnose(exchange, conversation);
  return (reason === "refused" || reason === "unclear") && evidence.request?.wellFormed === true;
}

/** Whether the client did something that calls for the way in which it failed. */
export const wasExpected = (exchange: ClientRequest | Turn, conversation: Conversation): boolean =>
  diagnose(exchange, conversation).kind === "expected";
