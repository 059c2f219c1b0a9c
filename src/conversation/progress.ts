import { objectsAt, stringAt } from "../support/json.js";
import { clip, show, showTime } from "../support/text.js";
import type { Stage } from "../trace/events.js";
import { excuseForTimeout, isExcuse, modelBehaved, needsLogin, speaksOfLogin, wordsOf } from "./symptoms.js";
import type { Connection, Conversation, Exchange } from "./types.js";

const TO_A_MODEL = "Give it its key with --env, or let acp-check serve its model with --scripted-model.";

/** The furthest stage that the trace shows working. */
export function stageReached({ turns, sessionsOpened, connections }: Conversation): Stage | undefined {
  const worked = turns.some(
    (turn) => (turn.ending === "result" && !isExcuse(turn)) || (turn.ending === "error" && !modelBehaved(turn)),
  );
  if (worked && sessionsOpened > 0 && connections.some(({ initializeResult }) => initializeResult)) return "turn";
  if (sessionsOpened > 0) return "session";
  return connections.some(({ initializeResult }) => initializeResult) ? "initialize" : undefined;
}

/** An agent that quit at once, saying that it has no account, has not crashed. */
export function quitForLogin({ exit, stderr }: Connection, { turns }: Conversation): boolean {
  return exit?.unprompted === true && !turns.some((turn) => turn.outputs > 0) && speaksOfLogin(stderr.join("\n"));
}

/** What kept the agent from getting further, if that is no finding, and what to do about it. */
export function obstacleIn(conversation: Conversation): string | undefined {
  const quitter = conversation.connections.find((connection) => quitForLogin(connection, conversation));
  if (quitter) return loginAdvice(quitter, quitter.stderr.findLast(speaksOfLogin) ?? "");
  for (const request of conversation.setbacks) {
    if (!request.error) continue;
    if (request.method === "authenticate") {
      return `The agent refused authenticate: ${show(wordsOf(request.error), 300)}. Check --auth-method, and pass what it needs with --env.`;
    }
    return errorAdvice(request, request.method);
  }
  for (const turn of conversation.turns) {
    if (turn.ending === "error" && !turn.cancel && modelBehaved(turn)) return errorAdvice(turn, "the prompt");
    if (turn.ending === "result" && isExcuse(turn)) {
      if (speaksOfLogin(turn.text)) return loginAdvice(turn.connection, turn.text);
      return `The agent cannot reach its model; it said ${show(turn.text.trim(), 300)}. ${TO_A_MODEL}`;
    }
    const excuse = turn.cancel ? undefined : excuseForTimeout(turn);
    const waited = showTime(turn.timeout?.waitedMs ?? 0);
    if (excuse === "busy")
      return `A turn was still going after ${waited}. Raise --timeout, or set shorter "prompts" in the config.`;
    if (excuse)
      return `A turn had no answer after ${waited}, and the agent seems unable to reach its model. ${TO_A_MODEL}`;
  }
  return undefined;
}

/** Set when the trace is of a protocol version that is not judged. An answer to a deliberate higher offer is not. */
export function versionObstacle({ connections, header }: Conversation): string | undefined {
  const version = connections.find(({ otherVersion }) => otherVersion !== undefined)?.otherVersion;
  if (version === undefined || header?.needs === "initialize") return undefined;
  return `The conversation is in protocol v${version}, which acp-check does not judge yet. Only v1 is judged.`;
}

function errorAdvice({ error, connection }: Exchange, what: string): string | undefined {
  if (!error) return undefined;
  if (needsLogin(error)) return loginAdvice(connection, error.message);
  return `The agent answered ${what} with error ${error.code} ${show(wordsOf(error), 300)}. It may be unable to reach its model. ${TO_A_MODEL}`;
}

function loginAdvice({ initializeResult }: Connection, words: string): string {
  const ids = objectsAt(initializeResult, "authMethods").map((method) => stringAt(method, "id"));
  const offered = ids.length > 0 ? `it offers ${clip(ids.join(", "))}` : "it offers none";
  return `The agent needs a login; it said ${show(words.trim(), 300)}. Pick a method with --auth-method (${offered}), pass a key with --env, or use --scripted-model.`;
}
