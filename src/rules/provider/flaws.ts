// Flaws of messages that more than one provider refuses.
import { show } from "../../support/text.js";
import { named, type PlacedMessage, type PlacedPart, partsIn, shapeInWords } from "./history.js";
import type { Flaw, MessageSubject } from "./types.js";

type MessageFlaw = Flaw<MessageSubject>;

/** A flaw that is known again by its subject and by the id or else the place of what has it. */
export function flawAt<Subject extends string>(
  { id, place, pointer }: { id?: string; place: string; pointer?: string },
  subject: Subject,
  what: string,
  more: Pick<Flaw<Subject>, "words" | "outcome" | "severity"> = {},
): Flaw<Subject> {
  return { subject, key: `${subject} ${id || place}`, what, pointer, ...more };
}

export const WHOLE_REQUEST = { place: "the request" };

export function wrongArguments(calls: PlacedPart[], wanted: "a string" | "an object"): MessageFlaw[] {
  return calls
    .filter(({ form }) => form?.arguments)
    .map((call) =>
      flawAt(
        call,
        "arguments-type",
        `the input of ${named(call)} is ${shapeInWords(call.form?.arguments)}, where ${wanted} is wanted`,
      ),
    );
}

export function wrongContent(message: PlacedMessage, field = "content"): MessageFlaw {
  return flawAt(
    message,
    "content-type",
    `the \`${field}\` of ${message.place} is ${shapeInWords(message.form.content)}`,
  );
}

export function wrongIds(history: PlacedMessage[], pattern?: RegExp): MessageFlaw[] {
  return partsIn(history, "call", "result").flatMap((part): MessageFlaw | [] => {
    if (!part.id) return flawAt(part, "missing-id", `${named(part)} has no call id`);
    // The outline marks an id that it has shortened.
    if (pattern?.test(part.id.replace(/…$/, "")) !== false) return [];
    return flawAt(part, "invalid-id", `the id of ${named(part)} does not fit ${show(pattern.source)}`);
  });
}

export const emptyMessage = (message: PlacedMessage): MessageFlaw =>
  flawAt(message, "empty-message", `${message.place} has no content`);

/** White space beside other content is let through, since clients send it between blocks of reasoning. */
export function emptyTexts(messages: PlacedMessage[], blankWords: string): MessageFlaw[] {
  return messages.flatMap((message) => {
    const empty = message.parts.find(({ kind, length }) => kind === "text" && length === 0);
    if (empty) return flawAt(empty, "empty-text", `${empty.place} has a text block that is empty`);
    if (message.parts.length === 0 || !message.parts.every(({ form }) => form?.blank)) return [];
    return flawAt(message, "empty-text", `${message.place} has nothing but white space`, { words: blankWords });
  });
}

export function emptyErrorResults(history: PlacedMessage[]): MessageFlaw[] {
  return history
    .flatMap(({ parts }) =>
      parts.filter(({ failed, length }, index) => failed && length === 0 && !parts[index + 1]?.form?.inResult),
    )
    .map((result) => flawAt(result, "empty-error-result", `${named(result)} is flagged as an error and is empty`));
}
