// What the client, the model and the machine saw of a turn, in a form in which two turns can be compared.

import { choicesOf, modeIdsOf, optionIdOf } from "../../protocol/accessors.js";
import type { ModelRequest } from "../../session/signals.js";
import type { Turn } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { withOwnNamesAs } from "../../trace/marks.js";
import type { MessageOutline } from "../../trace/outline.js";
import { partsOf } from "../model/requests.js";

/** One thing that was seen, exactly and then roughly. The rough form serves where the exact one holds a time or an id. */
type Aspect = [exact: string, rough: string];
export type Aspects = Map<string, Aspect>;

const aspect = (exact: unknown, rough = exact): Aspect => [JSON.stringify([exact, rough]), JSON.stringify([rough])];

/** A dialect's items of other kinds, such as a change of effort, are the agent's own. */
const isReply = ({ role, parts }: MessageOutline): boolean =>
  role === "assistant" && !parts.every(({ kind }) => kind === "other");

/** What has a mark of ours in it, or answers a call, is never the same twice. */
function ofMessages(messages: MessageOutline[]): Aspect {
  const parts = partsOf(messages.filter((message) => !isReply(message)));
  return aspect(
    parts.map(({ kind, marks, digest }) => (kind === "text" && !marks ? digest : "")),
    parts.map(({ kind, length, failed }) => [kind, length, failed]),
  );
}

/** Of a turn's latest request. The turns between its opening and its prompt are history, and are left out. */
export function seenByModel({ model, parameters, tools, messages, promptAt = 0 }: ModelRequest): Aspects {
  const firstReply = messages.findIndex(isReply);
  const ownStart = messages.slice(0, promptAt).findLastIndex(isReply) + 1;
  const opening = firstReply < 0 ? messages : messages.slice(0, firstReply);
  return new Map([
    ["model", aspect(model)],
    [
      "tools",
      aspect(
        tools.map(({ digest }) => digest),
        tools.map(({ name }) => name),
      ),
    ],
    ["opening", ofMessages(opening)],
    ["own messages", ofMessages(messages.slice(ownStart))],
    ...Object.entries(parameters ?? {}).map(([name, value]): [string, Aspect] => [`parameter ${name}`, aspect(value)]),
  ]);
}

/** The values that are chosen are left out, since a setting's own echo is no effect. */
export function seenOutside(turn: Turn, sideCalls = 0): Aspects {
  const { connection, session, transcript, permissions, modelCalls, effects, stopReason } = turn;
  const options = objectsAt(session.settings, "configOptions").map((option) => [optionIdOf(option), choicesOf(option)]);
  const texts = transcript.items.map(({ title = "", text }) => withOwnNamesAs(`${title} ${text}`, ""));
  return new Map([
    ["offers", aspect([connection.initializeResult, options, modeIdsOf(session.settings.modes), session.commands])],
    ["items", aspect(transcript.items.map(({ type, kind, status, attachments }) => [type, kind, status, attachments]))],
    [
      "texts",
      aspect(
        texts,
        texts.map(({ length }) => length),
      ),
    ],
    ["permissions", aspect(permissions.length)],
    ["requests", aspect(modelCalls.map(({ reviewedAt }) => reviewedAt !== undefined))],
    ["side calls", aspect(sideCalls)],
    ["effects", aspect([...new Map(effects.map(({ name, state }) => [name, state])).values()])],
    ["ending", aspect(stopReason)],
  ]);
}

/** Whether a turn differs from plain ones in anything that those agree on. Unknown if it differs only where they do too. */
export function differs(tried: Aspects, plain: Aspects[]): boolean | undefined {
  const names = new Set([tried, ...plain].flatMap((aspects) => [...aspects.keys()]));
  const outcomes = [...names].map((name) => {
    for (const form of [0, 1] as const) {
      const usual = new Set(plain.map((aspects) => aspects.get(name)?.[form]));
      if (usual.has(tried.get(name)?.[form])) return false;
      if (usual.size === 1) return true;
    }
    return undefined;
  });
  return outcomes.includes(true) || (outcomes.includes(undefined) ? undefined : false);
}
