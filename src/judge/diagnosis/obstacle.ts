// The first thing that kept an agent from a working turn. `init` and an inconclusive run both say this.

import { ERROR } from "../../protocol/jsonrpc.js";
import { isLogin, SETUP_METHODS } from "../../protocol/methods.js";
import {
  detailsOf,
  needsLogin,
  speaksOfDeadService,
  speaksOfLogin,
  speaksOfModelTrouble,
  wordsOf,
} from "../../session/agent-words.js";
import { isExcuse, wasDueAtModel } from "../../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Conversation } from "../../session/types.js";
import { show, showTime } from "../../support/text.js";
import type { Contact } from "./contact.js";
import { quitForSetup } from "./excuses.js";
import { endedAsExpected, isSuperseded } from "./failures.js";
import { gatewayNotices, homeAdvice, wasHindered } from "./hindrances.js";
import { whyModelWasMissed } from "./missed-model.js";
import { isRecording, towardsLogin, towardsModel } from "./setup-advice.js";

export interface Obstacle {
  step: "protocol" | "login" | "session" | "model";
  saw: string;
  /** The one thing to do. */
  next: string;
  /** Its cause was seen, so no other is guessed at. */
  isExplained?: boolean;
  /** What the new HOME may have to do with it. */
  aboutHome?: string;
  /** A finding is about the same failure. */
  isFinding?: boolean;
}

const ACP_MODE =
  "Check that this command starts the agent in its ACP mode, which often takes a word such as --acp or acp.";

const BROKEN = /no such file|cannot find (module|package)|no module named|syntax ?error|traceback|permission denied/i;

const quote = (words: string): string => show(words.trim(), 300);
const lastWords = ({ stderr }: AgentProcess): string =>
  stderr.findLast((line) => /error|fail|cannot|unknown|usage|not found/i.test(line)) ??
  stderr.findLast((line) => line.trim()) ??
  "";
const onStderr = (words: string): string => (words ? ` Its stderr says ${quote(words)}.` : "");

export function obstacleIn(
  conversation: Conversation,
  contact: Contact,
  accountedFor: Set<number>,
): Obstacle | undefined {
  const obstacle = firstObstacle(conversation, contact, accountedFor);
  const aboutHome = homeAdvice(contact, conversation.header?.system);
  if (!obstacle || !aboutHome) return obstacle;
  if (contact.newHome?.isSure && !contact.elsewhere) return { ...obstacle, next: aboutHome };
  return obstacle.isExplained ? obstacle : { ...obstacle, aboutHome };
}

function firstObstacle(conversation: Conversation, contact: Contact, accountedFor: Set<number>): Obstacle | undefined {
  const { connections, failures, turns, servesModel, proven } = conversation;
  if (proven === "model") return undefined;
  const quitter = connections.find((connection) => !connection.superseded && quitForSetup(connection, conversation));
  if (quitter) {
    const words =
      quitter.stderr.findLast((line) => speaksOfLogin(line) || speaksOfModelTrouble(line)) ?? lastWords(quitter);
    return speaksOfLogin(quitter.stderr.join("\n"))
      ? loginObstacle(quitter, words, conversation)
      : noModel(`It ${quitter.exit?.how}, and said ${quote(words)}.`, conversation, contact);
  }
  const failure = failures.find(
    (request) =>
      (request.turn || SETUP_METHODS.includes(request.method)) &&
      !isSuperseded(request) &&
      !endedAsExpected(request, conversation),
  );
  const turn = turns.find(
    (one) =>
      one.ending === "result" &&
      (isExcuse(one) || ((servesModel || (one.outputs === 0 && wasHindered(contact))) && wasDueAtModel(one))),
  );
  if (failure && !(turn && turn.at.event < failure.at.event)) {
    const obstacle = failure.turn
      ? ofFailedTurn(failure, conversation, contact)
      : ofFailedStart(failure, conversation, contact);
    return (
      obstacle && {
        ...obstacle,
        isFinding: accountedFor.has(failure.at.event),
      }
    );
  }
  if (!turn) return undefined;
  if (speaksOfLogin(turn.text) && contact.unservedRoutes.length === 0)
    return loginObstacle(turn.connection, turn.text, conversation);
  const said = turn.text.trim() ? `said ${quote(turn.text)}` : "said nothing";
  return noModel(`It ${said}, and ended the turn with ${show(turn.givenStopReason)}.`, conversation, contact);
}

export function loginObstacle(connection: AgentProcess, words: string, conversation: Conversation): Obstacle {
  return {
    step: "login",
    saw: `The agent needs a login; it said ${quote(words)}.`,
    next: towardsLogin(connection, words, conversation),
  };
}

/** `seen` is a sentence on what it did. */
function noModel(seen: string, conversation: Conversation, contact: Contact): Obstacle {
  if (!conversation.header?.scriptedModel)
    return { step: "model", saw: `The agent cannot reach its model. ${seen}`, next: towardsModel(conversation) };
  const { saw, next, isExplained = true } = whyModelWasMissed(seen, contact);
  return { step: "model", saw: `${saw} ${seen}`, next, isExplained };
}

function ofFailedTurn(request: ClientRequest, conversation: Conversation, contact: Contact): Obstacle | undefined {
  const { error, timeout, connection, turn, ending } = request;
  const words = error ? wordsOf(error) : [turn?.text, ...(timeout?.stderrSince ?? [])].join("\n");
  const aboutAccess = words.split("\n").findLast((line) => speaksOfLogin(line) || speaksOfModelTrouble(line));
  const wantsLogin = error ? needsLogin(error) : speaksOfLogin(aboutAccess ?? "");
  if (wantsLogin && contact.unservedRoutes.length === 0)
    return loginObstacle(connection, (error && detailsOf(error)) ?? aboutAccess ?? "", conversation);
  // With a model of its own, other failures have other reasons.
  if (!conversation.servesModel && aboutAccess === undefined && !wasHindered(contact)) return undefined;
  if (timeout) {
    const said = aboutAccess ?? turn?.text.trim();
    const saw = `The turn had no answer after ${showTime(timeout.waitedMs)}${said ? `, and it said ${quote(said)}` : ""}.`;
    return noModel(saw, conversation, contact);
  }
  if (error) return noModel(`It answered the prompt with error ${error.code} ${quote(words)}.`, conversation, contact);
  if (ending !== "exit") return undefined;
  return noModel(
    `It ${connection.exit?.how} during the turn.${onStderr(lastWords(connection))}`,
    conversation,
    contact,
  );
}

function ofFailedStart(request: ClientRequest, conversation: Conversation, contact: Contact): Obstacle | undefined {
  const { method, error, timeout, connection, ending } = request;
  const words = error ? wordsOf(error) : connection.stderr.join("\n");
  const how = howItFailed(request);
  if (!how) return undefined;
  if (isLogin(method)) {
    const next = isRecording(conversation)
      ? "Log it in, and record again."
      : "Check --auth-method, and pass what it needs with --env.";
    return {
      step: "login",
      saw: error ? `The agent refused ${method}: ${quote(words)}.` : `The agent ${how} It may be waiting for a person.`,
      next,
    };
  }
  if (error ? needsLogin(error) : timeout && speaksOfLogin(words))
    return loginObstacle(
      connection,
      (error && detailsOf(error)) ?? connection.stderr.findLast(speaksOfLogin) ?? "",
      conversation,
    );
  // No model is asked before there is a session, so a connection that fails by then is to something else.
  if (error && speaksOfModelTrouble(words) && !speaksOfDeadService(words))
    return noModel(`It ${how}`, conversation, contact);
  const saw = `The agent ${how}${connection.garbledAt > 0 ? " What it wrote to stdout is not JSON-RPC." : ""}${error ? "" : onStderr(lastWords(connection))}`;
  const step = method === "initialize" ? "protocol" : "session";
  const [blocked] = gatewayNotices([contact]);
  if (blocked) return { step, saw, next: blocked, isExplained: true };
  if (speaksOfDeadService(words))
    return {
      step,
      saw,
      next: "It cannot connect to a service of its own, such as a daemon. Start that first.",
      isExplained: true,
    };
  if (method === "initialize") {
    const mayBeSlow = timeout && connection.garbledAt === 0 && !isRecording(conversation);
    const isAcp = error !== undefined && error.code !== ERROR.methodNotFound;
    const isBroken = ending === "exit" && BROKEN.test(words);
    const next = isAcp
      ? connection.version === 1
        ? 'Answer initialize with "protocolVersion": 1, whatever the client offers.'
        : "Answer initialize with the highest version that you have and that is not above the offer."
      : isBroken
        ? "Mend that; the command should also start when you run it yourself."
        : ACP_MODE;
    return { step, saw, next: mayBeSlow ? `${next} If it is only slow, raise --startup-timeout.` : next };
  }
  const log = isRecording(conversation) ? "Its log may say why." : "Its log may say why; --trace-dir keeps it.";
  return { step, saw, next: `Give it what it needs to open a session. ${log}` };
}

function howItFailed({ method, ending, error, timeout, connection }: ClientRequest): string | undefined {
  if (ending === "error" && error) return `answered ${method} with error ${error.code} ${quote(wordsOf(error))}.`;
  if (ending === "exit") return `${connection.exit?.how} before it had answered ${method}.`;
  if (timeout) return `had not answered ${method} after ${showTime(timeout.waitedMs)}.`;
  return ending === "garbled" ? `gave no readable answer to ${method}.` : undefined;
}
