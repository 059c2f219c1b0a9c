// What keeps one trace from counting as a pass, whatever the rules saw.

import { SETTING_METHODS, SETUP_METHODS } from "../../protocol/methods.js";
import type { ClientRequest, Conversation } from "../../session/types.js";
import { type Diagnosis, diagnose, diagnoseProcess, reasonToQuit } from "./diagnosis.js";
import { wasHindered } from "./hindrances.js";
import { type Words, wordsFor } from "./words.js";

/** A diagnosis in words, which outlasts its trace. */
export interface Doubt extends Omit<Diagnosis, "evidence">, Words {
  /** The same for diagnoses that have one reason and like evidence. */
  cause: string;
  /** A finding is about the same failure, which makes that the agent's. */
  isFinding: boolean;
  /** A recording ends while the agent is at work, as one does whose user closes the editor. */
  isCutOff: boolean;
}

/** Marks and ids differ from one turn to the next, whatever the cause. */
const IDS = /[\da-f]{8,}(-[\da-f]{4,})*/gi;

/** A request of a first try that the scenario's second try stands in for. */
export function isSuperseded({ connection, method, turn }: ClientRequest): boolean {
  return connection.superseded === true && !turn && [...SETUP_METHODS, ...SETTING_METHODS].includes(method);
}

/** The events that no finding may rest on: a second try stands in for them, or they may be our doing. */
export function excusedIn(conversation: Conversation): Set<number> {
  const { failures, connections, turns } = conversation;
  const isHindered = wasHindered(conversation);
  const requests = failures.filter(
    (one) => isSuperseded(one) || (isHindered && one.ending !== "garbled" && diagnose(one, conversation).step),
  );
  // A crash that a prompt may have caused stays, whatever a second try shows.
  const exits = connections
    .filter(
      (one) =>
        (one.superseded && !turns.some((turn) => turn.connection === one)) || (isHindered && one.exit?.unprompted),
    )
    .flatMap(({ exit }) => exit ?? []);
  const silent = turns.filter(({ outputs }) => isHindered && outputs === 0);
  return new Set([...requests, ...exits, ...silent].map(({ at }) => at.event));
}

/** `accountedFor` holds the requests that findings are about. `cutShort` is why the scenario could not go on. */
export function doubtsIn(conversation: Conversation, accountedFor: Set<number>, cutShort?: string): Doubt[] {
  const { connection, connections, retriedAt } = conversation;
  const isFinding = ({ evidence }: Diagnosis): boolean => accountedFor.has(evidence.request?.at.event ?? 0);
  const diagnoses = diagnosesIn(conversation);
  const isExplained =
    connections.some(({ exit, superseded }) => exit?.unprompted && !superseded) ||
    [...accountedFor].some((event) => event > (retriedAt?.event ?? 0)) ||
    diagnoses.some((diagnosis) => !isFinding(diagnosis) && diagnosis.reason !== "unasked");
  if (cutShort !== undefined && !isExplained)
    diagnoses.push(diagnoseProcess(connection, { reason: "cut-short", words: cutShort }));
  for (const kind of conversation.contact.misnamed.keys())
    diagnoses.push(diagnoseProcess(connection, { reason: "misnamed-tool", words: kind }));

  const doubts = new Map<string, Doubt>();
  for (const diagnosis of diagnoses) {
    const { evidence, ...rest } = diagnosis;
    const { method, ending, error, turn } = evidence.request ?? {};
    const isCutOff = rest.reason === "trace-ends" && !turn?.cancel;
    const facts = { isFinding: isFinding(diagnosis), isCutOff, ...rest };
    const cause = JSON.stringify([facts, method, ending, error, evidence.words, Boolean(turn?.cancel)]).replace(
      IDS,
      "",
    );
    if (!doubts.has(cause) && (facts.step || !facts.isFinding))
      doubts.set(cause, { ...facts, cause, ...wordsFor(diagnosis, conversation) });
  }
  return [...doubts.values()];
}

/** In the order of the trace. What put an end to all of it stands alone. */
function diagnosesIn(conversation: Conversation): Diagnosis[] {
  const { connections, failures, turns, limit } = conversation;
  if (limit) return [diagnoseProcess(conversation.connection, { reason: "limit", words: limit })];
  const stranger = connections.find(({ speaksOnly }) => speaksOnly !== undefined);
  if (stranger) return [diagnoseProcess(stranger, { reason: "other-version", words: `${stranger.speaksOnly}` })];
  for (const connection of connections.filter(({ superseded }) => !superseded)) {
    const guess = reasonToQuit(connection, conversation);
    if (guess) return [diagnoseProcess(connection, guess, guess.reason === "login" ? "login" : "model")];
  }
  return [...new Set([...failures, ...turns.map(({ request }) => request)])]
    .filter((request) => !isSuperseded(request))
    .sort((a, b) => a.at.event - b.at.event)
    .map((request) => diagnose(request, conversation))
    .filter(({ kind }) => kind !== "ok" && kind !== "expected");
}
