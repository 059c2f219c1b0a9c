// What the page says of a request to the model, which the search must find too.

import { counted } from "../../../support/text.js";
import type { Form, MessageOutline, PartOutline } from "../../../trace/outline.js";

export const NO_CONTENT = "no content";

export const factsIn = (form: Form = {}): string[] =>
  Object.entries(form).flatMap(([name, value]) =>
    name === "apart" ? [] : value === true ? name : `${name}: ${value}`,
  );

/** A system prompt that has a field of its own is not in the list that findings count in. */
export function countOfMessages(messages: MessageOutline[]): string {
  const listed = messages.filter(({ form }) => !form?.apart).length;
  return `${listed < messages.length ? "a system prompt and " : ""}${counted(listed, "message")}`;
}

export function factsOfPart(part: PartOutline): string {
  const { kind, name, id, failed, signature, mimeType, url, length, head, tail, form } = part;
  const isWhole = (head ?? tail)?.length === length;
  const unit = kind === "image" || kind === "audio" || kind === "file" ? "byte" : "character";
  const facts = [
    kind === "text" ? undefined : [kind, name].filter(Boolean).join(" "),
    id && `id ${id}`,
    failed && "flagged as an error",
    signature && "signed",
    mimeType,
    url,
    length === 0 && !url ? "empty" : !isWhole && counted(length, unit),
    ...factsIn(form),
  ];
  return facts.filter(Boolean).join("; ");
}

export const factsOfMessage = ({ parts, form }: MessageOutline): string[] => [
  ...factsIn(form),
  ...(parts.length === 0 ? [NO_CONTENT] : parts.map(factsOfPart)),
];
