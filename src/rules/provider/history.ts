// A request's messages and parts, each with the place by which its provider would name it.
import { show } from "../../support/text.js";
import type { Form, PartKind, PartOutline, RequestOutline, Role } from "../../trace/outline.js";

export interface PlacedPart extends PartOutline {
  /** The place of its message. */
  place: string;
  /** Its own place in the event that holds the request. */
  pointer: string;
}

export interface PlacedMessage {
  role: Role;
  parts: PlacedPart[];
  form: Form;
  /** Such as `messages[2] (assistant)`. */
  place: string;
  pointer: string;
}

export function historyOf({ messages, form }: RequestOutline, list: string, assistant = "assistant"): PlacedMessage[] {
  const stored = Number(form?.storedMessages ?? 0);
  return messages
    .map((message, index) => ({ ...message, pointer: `/outline/messages/${index}` }))
    .filter((message) => !message.form?.apart)
    .map(({ role, parts, form = {}, pointer }, index) => {
      const position = index < stored ? `stored item ${index}` : `${list}[${index - stored}]`;
      const place = `${position} (${role === "assistant" ? assistant : role})`;
      const placed = parts.map((part, at) => ({ ...part, place, pointer: `${pointer}/parts/${at}` }));
      return { role, form, place, pointer, parts: placed };
    });
}

/** Makes one message of neighbours that have the same role, if it is one of these. */
export function merged(history: PlacedMessage[], ...roles: Role[]): PlacedMessage[] {
  const runs: PlacedMessage[] = [];
  for (const message of history) {
    const run = runs.at(-1);
    if (run?.role === message.role && roles.includes(run.role)) for (const part of message.parts) run.parts.push(part);
    else runs.push({ ...message, parts: [...message.parts] });
  }
  return runs;
}

export function partsIn(messages: (PlacedMessage | undefined)[], ...kinds: PartKind[]): PlacedPart[] {
  return messages.flatMap((message) => message?.parts.filter(({ kind }) => kinds.includes(kind)) ?? []);
}

/** A call or a result in words, such as `the call "call_1" of "shell" in messages[2] (assistant)`. */
export function named({ kind, id, name, place }: PlacedPart): string {
  const ofId = id ? `${kind === "result" ? " for" : ""} ${show(id, 80)}` : "";
  return `the ${kind}${ofId}${name ? ` of ${show(name, 60)}` : ""} in ${place}`;
}

const SHAPES: Record<string, string> = {
  absent: "missing or null",
  "empty-string": "an empty string",
  "empty-list": "an empty list",
  object: "an object",
};

/** The shape that a `form` fact gives for a value, to follow "is". */
export const shapeInWords = (shape: Form[string]): string => SHAPES[String(shape)] ?? `a ${shape}`;
