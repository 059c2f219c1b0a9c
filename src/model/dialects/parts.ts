// The pieces that every dialect's messages are made of.
import { isObject, type JsonObject, stringAt } from "../../support/json.js";
import type { Form, Role } from "../../trace/outline.js";
import type { Message, Part } from "../request.js";
import { entriesOf, jsonText, oddShape } from "./values.js";

export type AttachmentKind = "image" | "audio" | "file";

export function roleOf(role: unknown): Role {
  if (role === "system" || role === "developer") return "system";
  if (role === "assistant" || role === "model") return "assistant";
  return role === "tool" || role === "function" ? "tool" : "user";
}

export function textPart(text: string): Part {
  return text !== "" && text.trim() === "" ? { kind: "text", text, form: { blank: true } } : { kind: "text", text };
}

export const otherPart = (type: string | undefined): Part => ({ kind: "other", form: { type } });

export const withFacts = (part: Part, facts: Form): Part => ({ ...part, form: { ...part.form, ...facts } });

/** Content that is a string, a list of blocks, or one block. An empty string has no parts. */
export function readParts(content: unknown, read: (block: JsonObject) => Part | Part[]): Part[] {
  if (typeof content === "string") return content === "" ? [] : [textPart(content)];
  return entriesOf(isObject(content) ? [content] : content).flatMap(read);
}

/** A system prompt that has a field of its own, as a list of one message or none. */
export function systemPrompt(parts: Part[]): Message[] {
  return parts.some(({ text }) => text) ? [{ role: "system", parts, form: { apart: true } }] : [];
}

/** `writtenAs` is how the dialect wants arguments: as JSON in a string, or as an object. */
export function callPart(call: Omit<Part, "kind">, input: unknown, writtenAs: "string" | "object"): Part {
  const usual = writtenAs === "string" ? ["string", "empty-string"] : ["object"];
  return withFacts({ kind: "call", ...call, text: jsonText(input) }, { arguments: oddShape(input, ...usual) });
}

/** A result with all the text of its content, and then the attachments in it. */
export function resultParts(result: Omit<Part, "kind">, content: Part[]): Part[] {
  const attachments = content.filter(({ kind }) => kind === "image" || kind === "audio" || kind === "file");
  const text = content.flatMap(({ kind, text }) => ((kind === "text" || kind === "other") && text) || []).join("\n");
  return [{ kind: "result", ...result, text }, ...attachments.map((part) => withFacts(part, { inResult: true }))];
}

export function kindOfType(mimeType = ""): AttachmentKind {
  if (mimeType.startsWith("image/")) return "image";
  return mimeType.startsWith("audio/") ? "audio" : "file";
}

/** An attachment given as base64, with the head of a data URL or without. */
export function attachmentIn(kind: AttachmentKind, data: string | undefined, mimeType?: string): Part {
  const [head, type] = /^data:([^;,]{0,200})[^,]{0,200};base64,/i.exec(data ?? "") ?? [];
  return { kind, data: data?.slice(head?.length), mimeType: mimeType ?? (type || undefined) };
}

/** An attachment given as a URL, which may be a data URL. */
export function attachmentAt(kind: AttachmentKind, url: string | undefined, mimeType?: string): Part {
  const inline = attachmentIn(kind, url, mimeType);
  return inline.data === url ? { kind, url, mimeType } : inline;
}

/** A block of either of OpenAI's APIs. Clients mix the two up, so both are read in both. */
export function openAiPart(block: JsonObject): Part {
  const type = stringAt(block, "type");
  const text = stringAt(block, "text") ?? stringAt(block, "refusal");
  if (type === "image_url" || type === "input_image") {
    const url = stringAt(block, "image_url", "url") ?? stringAt(block, "image_url");
    return attachmentAt("image", url ?? stringAt(block, "file_id"));
  }
  if (type === "input_audio") {
    const format = stringAt(block, "input_audio", "format");
    const mimeType = format && `audio/${format === "mp3" ? "mpeg" : format}`;
    return attachmentIn("audio", stringAt(block, "input_audio", "data"), mimeType);
  }
  if (type === "file" || type === "input_file") {
    const file = isObject(block.file) ? block.file : block;
    const data = stringAt(file, "file_data");
    if (data !== undefined) return attachmentIn("file", data);
    return attachmentAt("file", stringAt(file, "file_url") ?? stringAt(file, "file_id"));
  }
  return text === undefined ? otherPart(type) : textPart(text);
}
