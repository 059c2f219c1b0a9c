// What the chat says of a question, an answer, a diff, a notice and the end of a turn.
import { structuredPatch } from "diff";
import type { ClientProfile } from "../../client/profiles/profile.js";
import { textIn } from "../../protocol/accessors.js";
import { choicesOfField, fieldsOfForm } from "../../protocol/forms.js";
import type { RpcError } from "../../protocol/jsonrpc.js";
import { outcomeOf } from "../../session/prompt-outcome.js";
import type { ClientAnswer } from "../../session/signals.js";
import type { ClientRequest, ItemDetails } from "../../session/types.js";
import { asString, dig, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip, show, showTime } from "../../support/text.js";
import type { Fields } from "./chat-log.js";
import type { ChatItem, FileDiff } from "./viewer/chat/data.js";

const LISTED = 50;
const WORDS_KEPT = 10_000;
const PATCH_KEPT = 50_000;
/** Finding the shortest diff takes time in proportion to this, for each line. */
const MOST_EDITS = 500;

export const wordsOf = (value: unknown): string => clip(asString(value), WORDS_KEPT);

const ENDINGS = new Map<string | undefined, Fields>([
  ["end_turn", { title: "Done" }],
  ["cancelled", { title: "Stopped" }],
  ["max_tokens", { title: "Cut short at the token limit", tone: "warning" }],
  ["max_turn_requests", { title: "Cut short after too many requests to the model", tone: "warning" }],
  ["refusal", { title: "The agent refused to go on", tone: "warning" }],
]);

export function wordsOfError({ code, message, data }: RpcError): Fields {
  const text = data == null ? "" : typeof data === "string" ? clip(data, 2000) : show(data, 2000);
  return { title: clip(message, 2000), status: `error ${code}`, text, tone: "error" };
}

/** How a prompt ended. */
export function wordsOfEnd(request: ClientRequest): Fields {
  const { turn, ending, connection, timeout, at, repliedAt } = request;
  const outcome = outcomeOf(request, turn);
  const durationMs = repliedAt && repliedAt.t - at.t;
  if (outcome?.error) return { ...wordsOfError(outcome.error), durationMs };
  const status = outcome?.stopReason && clip(outcome.stopReason, 60);
  if (repliedAt) return { ...(ENDINGS.get(status) ?? { title: "Ended" }), status, durationMs };
  if (ending === "exit") return { title: `The agent ${connection.exit?.how}`, tone: "error" };
  if (timeout) return { title: `No answer in ${showTime(timeout.waitedMs)}`, tone: "error" };
  return { title: "The client left before the turn had ended" };
}

export function wordsOfNotice({ title, description, severity }: JsonObject): Fields {
  const tone = severity === "warning" || severity === "error" ? severity : undefined;
  return { title: wordsOf(title), text: wordsOf(description), tone };
}

export function wordsOfCompaction({ status, error }: JsonObject): Fields {
  return { title: "Shortening the history", status: clip(asString(status), 40), text: wordsOf(error) };
}

/** A message between two sessions, or a chunk of one, as it stands in one of them. */
export function wordsOfMessage(body: JsonObject, session: string, old: ChatItem | undefined): Fields {
  const { senderSessionId: sender, sessionUpdate } = body;
  const known = sender === session ? "Sent to another agent" : "Received from another agent";
  const [before, given] = [old?.text ?? "", textIn(body)];
  return {
    title: sender ? known : (old?.title ?? "A message between agents"),
    text: wordsOf(sessionUpdate === "session_message_chunk" ? before + (given ?? "") : (given ?? before)),
  };
}

/** `about` is the title of the tool call. */
export function wordsOfPermission(params: JsonObject, about: string | undefined, client: ClientProfile): Fields {
  const { title, description, subject } = params;
  return {
    title: clip(asString(title), 1000) || about || "Allow this?",
    text: [description, dig(subject, "command")].map(wordsOf).filter(Boolean).join("\n"),
    options: objectsAt(params, "options")
      .slice(0, LISTED)
      .map(({ optionId, name, kind }) => ({
        optionId: wordsOf(optionId),
        name: clip(asString(name), 500),
        kind: clip(asString(kind), 40),
        isHidden: client.hidesOptions?.includes(asString(kind)) || undefined,
      })),
  };
}

export function wordsOfForm(params: JsonObject): Fields {
  return {
    title: clip(stringAt(params, "requestedSchema", "title") ?? "A question"),
    text: wordsOf(params.message),
    url: wordsOf(params.url) || undefined,
    fields: fieldsOfForm(params).map(({ name, field, isRequired }) => ({
      name: clip(name, 500),
      title: clip(asString(field.title) || name),
      description: clip(asString(field.description), 500) || undefined,
      type: clip(asString(field.type), 40),
      isRequired,
      choices: choicesOfField(field)
        .slice(0, LISTED)
        .map((choice) => clip(choice, 500)),
    })),
  };
}

const FORM_ANSWERS = new Map<unknown, string>([
  ["accept", "accepted"],
  ["decline", "declined"],
  ["cancel", "dismissed"],
]);

/** `answer` is what the fold made of the answer to a permission request. */
export function wordsOfAnswer(asked: ChatItem, { result, error }: ClientAnswer, answer: string | undefined): Fields {
  if (error) return { answer: `error ${error.code}: ${clip(error.message)}` };
  if (asked.type === "form") {
    const fields = asked.fields?.map((field) => {
      const value = dig(result, "content", field.name);
      return { ...field, value: value === undefined ? undefined : wordsOf(value) || show(value, 2000) };
    });
    return { fields, answer: FORM_ANSWERS.get(dig(result, "action")) ?? "answered" };
  }
  const chosen = asked.options?.find(({ optionId }) => optionId === dig(result, "outcome", "optionId"));
  return {
    options: asked.options?.map((option) => (option === chosen ? { ...option, isChosen: true } : option)),
    answer: answer === "unoffered" ? "answered with none of these" : (answer ?? "answered"),
  };
}

function patchOf({ oldText, newText }: { oldText: string; newText: string }): string {
  const hunks = structuredPatch("", "", oldText, newText, "", "", { context: 3, maxEditLength: MOST_EDITS })?.hunks;
  const marked = (sign: string, text: string): string[] =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line)
      : [];
  const lines = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
  return (lines ?? [...marked("-", oldText), ...marked("+", newText)]).join("\n");
}

export function diffsOf(diffs: ItemDetails["diffs"]): FileDiff[] | undefined {
  return diffs?.map(({ path, operation, sides, patch }) => {
    const whole = patch ?? (sides ? patchOf(sides) : "@@ The file is too long to compare here.");
    return { path, operation, patch: clip(whole.replaceAll("\r\n", "\n"), PATCH_KEPT) };
  });
}
