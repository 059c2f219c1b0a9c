// What a row says of its event while it is closed.

import { isMessage, isOutput, isSpeech, isUsers, textIn, toolCallAskedAbout } from "../../protocol/accessors.js";
import type { Reading } from "../../protocol/message.js";
import { describeWire, detailOfUpdate } from "../../session/describe.js";
import type { Excerpt, ModelCall, Turn } from "../../session/types.js";
import { asString, dig, isObject, type JsonObject, objectOr, objectsAt, stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { WireEvent } from "../../trace/events.js";
import type { Kind, Lane, Row } from "./viewer/data.js";
import { finishOf } from "./viewer/finish.js";

export type Words = Pick<Row, "lane" | "kind" | "title" | "detail" | "text">;

const LANES: Record<Excerpt["from"], Lane> = {
  client: "client",
  agent: "agent",
  stderr: "agent",
  model: "model",
  harness: "machine",
};

const KINDS_OF_METHODS = new Map<unknown, Kind>([
  ["session/prompt", "prompt"],
  ["session/cancel", "cancel"],
  ["$/cancel_request", "cancel"],
  ["session/request_permission", "permission"],
]);

function kindOfUpdate(name: string): Kind {
  if (isUsers(name) || isMessage(name)) return "message";
  if (isSpeech(name)) return "thought";
  return isOutput(name) ? "tool" : "update";
}

/** The update that a message carries, with its kind and, if it is a piece of a message, its text. */
export function updateIn(json: JsonObject | undefined): { name: string; text?: string; body: JsonObject } | undefined {
  const body = json?.method === "session/update" ? dig(json, "params", "update") : undefined;
  const name = stringAt(body, "sessionUpdate");
  if (name === undefined || !isObject(body)) return undefined;
  return { name, body, text: isSpeech(name) || isUsers(name) ? textIn(body) : undefined };
}

export function wordsOfWire(event: WireEvent, reading: Reading, method: string | undefined): Words {
  const { json, fault } = reading;
  const lane = LANES[event.from];
  const [title = "", detail] = describeWire(event, method, reading).map((words) =>
    words ? clip(words, 240) : undefined,
  );
  if (!json || fault) return { lane, kind: "unreadable", title: "not a message", detail: title };
  const update = updateIn(json);
  if (update) {
    // The row has a terminal's output as its text.
    const body = update.name === "terminal_output_chunk" ? { terminalId: update.body.terminalId } : update.body;
    const rest = update.text === undefined ? clip(detailOfUpdate(update.name, body), 240) : undefined;
    return { lane, kind: kindOfUpdate(update.name), title: clip(update.name, 60), detail: rest, text: update.text };
  }
  const kind = KINDS_OF_METHODS.get(method) ?? "request";
  const asked = json.method === "session/request_permission" && toolCallAskedAbout(objectOr(json.params));
  if (asked)
    return {
      lane,
      kind,
      title,
      detail: `${clip(asString(asked.toolCallId))} ${asked.title ? show(asked.title, 80) : ""}`,
    };
  const blocks = json.method === "session/prompt" ? objectsAt(json, "params", "prompt") : [];
  if (blocks.length === 0) return { lane, kind, title, detail };
  const pieces = blocks.map((block) => stringAt(block, "text") ?? `[${stringAt(block, "type") ?? "a block"}]`);
  return { lane, kind, title, text: pieces.join("\n") };
}

export function wordsOfObservation({ from, text }: Excerpt): Words {
  if (from === "stderr") return { lane: "agent", kind: "stderr", title: "stderr", detail: text };
  return { lane: LANES[from], kind: from === "model" ? "model" : "machine", title: "", detail: text };
}

export function wordsOfModelCall(call: ModelCall, isDelegated: boolean | undefined, sent: string | undefined): Words {
  const progress = call.tokensBeforeHold === 0 ? "any text of the reply was sent" : "the reply had ended";
  const what = isDelegated ? "a subagent's request" : call.script === undefined ? "side call" : "request";
  const names = call.reply?.calls.map(({ name }) => name) ?? call.calls ?? [];
  const served = [call.text && show(call.text, 80), names.length > 0 && `a call of ${clip(names.join(", "), 120)}`];
  const clauses = [
    sent && `sent ${sent}`,
    !call.hungUp && served.some(Boolean) && `served ${served.filter(Boolean).join(" and ")}`,
    call.hungUp ? `closed by the agent before ${progress}` : finishOf(call),
  ];
  return {
    lane: "model",
    kind: "model",
    title: `${what} ${call.request} (${clip(call.dialect, 40)})`,
    detail: clauses.filter(Boolean).join("; "),
  };
}

/** What the trace says of a line, besides its text. */
export function notesOn({ base64, unterminated, split, probe, moment, point }: WireEvent): string[] | undefined {
  const notes = [
    base64 && "Its bytes are not UTF-8. The bad ones are shown as \ufffd.",
    unterminated && "No newline followed it.",
    split && "It was sent in several writes.",
    probe && `The client broke the protocol on purpose here, with the probe ${show(probe)}.`,
    moment && `It was aimed at the moment ${show(moment)}${point ? `, at ${clip(point)}` : ""}.`,
  ].filter((note) => typeof note === "string");
  return notes.length > 0 ? notes : undefined;
}

export function endingOf({ ending, givenStopReason, error, timeout }: Turn): string {
  if (givenStopReason !== undefined) return `${clip(givenStopReason, 60)}${timeout ? ", too late" : ""}`;
  if (error) return `error ${error.code}`;
  if (ending === "result") return "no stop reason";
  if (ending === "garbled") return "an unreadable answer";
  return ending === "exit" ? "the agent exited" : "no answer";
}
