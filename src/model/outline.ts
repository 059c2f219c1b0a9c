import { createHmac, randomBytes } from "node:crypto";
import { LIMITS } from "../support/limits.js";
import { oncePer, oncePerText } from "../support/memo.js";
import { clip, tailOf } from "../support/text.js";
import { marksIn } from "../trace/marks.js";
import { type Form, type PartOutline, RESULT_MENTIONS, type RequestOutline } from "../trace/outline.js";
import { argumentsOf } from "./manner.js";
import type { OfferedTool, Part, ProviderRequest } from "./request.js";
import { linesOfResult } from "./tool-result.js";
import { hasCatalogue } from "./tools/code-tools.js";

const MARKS_KEPT = 100;
const TEXT_KEPT = 200;
const RESULT_HEAD_KEPT = 800;
const ARGUMENTS_KEPT = 2000;

/** It is never stored, so nobody can test a guess at the agent's instructions against a trace. */
const DIGEST_KEY = randomBytes(16);
const digestOf = oncePerText((text) => createHmac("sha1", DIGEST_KEY).update(text).digest("hex").slice(0, 10));

const measured = (text: string): { length: number; digest: string } => ({
  length: text.length,
  digest: digestOf(text),
});

/** How each type of attachment starts, as Latin-1. */
const FIRST_BYTES = Object.entries({
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "audio/wav": /^RIFF.{4}WAVE/s,
  "audio/mpeg": /^(ID3|\xff[\xe0-\xff])/,
  "audio/ogg": /^OggS/,
  "audio/flac": /^fLaC/,
});
/** What closes them. */
const LAST_BYTES: Record<string, string> = { "image/png": "IEND", "image/jpeg": "\xff\xd9" };
/** Three words in a row, two of them in lower case; or a run of a script that has no case. */
const PROSE = /\p{L} \p{Ll}+ \p{Ll}|\p{Lo}{8}/u;
/** A heading, or a line such as "Date: …". */
const LABEL = /^[-*\s]*(#+ \p{L}|\p{Lu}[\p{L}' ]{1,30}: )|\p{L}.{0,3}:\s*$/u;
/** The name of a folder may read as prose. */
const FROM_PATH = /[\\/].*/;
/** What a missing value becomes in a text, in JavaScript. */
const DEBRIS = /\b(undefined|NaN)\b|\[object Object\]/;
const MENTIONS = Object.entries({
  image: /image|picture|screenshot|attach|\.(png|jpe?g|gif|webp)\b/i,
  audio: /audio|voice|transcri|attach|\.(wav|mp3|ogg|flac)\b/i,
  binary: /binary|\bblob\b|\bpdf\b|attachment|unsupported/i,
  resource: /\b(saved|stored|written|copied) (to|at|in|as)\b/i,
});

/** Nothing for a request that is past the limit, since half a history would seem to have flaws. */
export function outlineOf(
  { model, tools, messages, form }: ProviderRequest,
  promptAt: number | undefined,
): RequestOutline | undefined {
  if (messages.reduce((sum, { parts }) => sum + Math.max(1, parts.length), tools.length) > LIMITS.outlinedParts)
    return undefined;
  return {
    model: clip(model),
    tools: tools.map(outlineOfTool),
    messages: messages.map((message) => ({
      role: message.role,
      parts: message.parts.map((part) => ({
        ...outlineOfPart(part),
        sentences: message.role === "system" ? sentencesIn(part.text ?? "") : undefined,
      })),
      form: bounded(message.form),
    })),
    promptAt,
    form: bounded(form),
  };
}

const outlineOfTool = oncePer((tool: OfferedTool): RequestOutline["tools"][number] => ({
  name: clip(tool.name),
  marks: marksOf(`${tool.name} ${tool.description}`),
  ...measured(JSON.stringify([tool.description, tool.parameters])),
  arguments: tool.parameters === undefined ? undefined : clip(argumentsOf(tool.parameters), ARGUMENTS_KEPT),
  isDescribed: Boolean(tool.description) || undefined,
  form: bounded({ ...tool.form, listsTools: hasCatalogue(tool) || undefined }),
}));

function outlineOfPart({ kind, text = "", data, id, name, failed, signature, mimeType, url, form }: Part): PartOutline {
  const short = (value: string | undefined): string | undefined => value && clip(value);
  const start = data && Buffer.from(data.slice(0, 24), "base64").toString("latin1");
  const sniffedType = start && FIRST_BYTES.find(([, pattern]) => pattern.test(start))?.[0];
  const ending = LAST_BYTES[sniffedType ?? ""];
  const mentions = mentionsIn(kind, text);
  const { own, count } = kind === "result" ? linesOfResult(text) : {};
  return {
    kind,
    length: data === undefined ? text.length : Buffer.byteLength(data, "base64"),
    digest: digestOf(data ?? text),
    lines: count,
    id: short(id),
    name: short(name),
    failed: failed || undefined,
    signature: short(signature),
    mimeType: short(mimeType),
    url: short(url),
    marks: marksOf(kind === "file" && data ? Buffer.from(data, "base64").toString() : `${text} ${url}`),
    head: kind === "result" || text === "" ? undefined : clip(text, TEXT_KEPT),
    tail: own && tailOf(own, TEXT_KEPT),
    resultHead: own && own.length > TEXT_KEPT ? clip(own, RESULT_HEAD_KEPT) : undefined,
    debris: DEBRIS.exec(text)?.[0],
    sniffedType,
    isCutShort: (ending !== undefined && !Buffer.from(data ?? "", "base64").includes(ending, 0, "latin1")) || undefined,
    mentions: mentions.length > 0 ? mentions : undefined,
    form: bounded(form),
  };
}

const isSentence = (piece: string): boolean => PROSE.test(piece.replace(FROM_PATH, "")) || LABEL.test(piece);
const sentencesIn = oncePerText((text) => text.split(/[.!?。](?=\s|$)|\n/).filter(isSentence).length);

const topicsIn = (text: string, topics: [string, RegExp][]): string[] =>
  topics.flatMap(([what, sign]) => (sign.test(text) ? what : []));
const mentionsInText = oncePerText((text) => topicsIn(text, MENTIONS));

function mentionsIn(kind: Part["kind"], text: string): string[] {
  if (kind === "result") return topicsIn(text.slice(-TEXT_KEPT), Object.entries(RESULT_MENTIONS));
  return kind === "text" ? mentionsInText(text) : [];
}

function marksOf(text: string): string[] | undefined {
  const marks = marksIn(text).slice(-MARKS_KEPT);
  return marks.length > 0 ? marks : undefined;
}

function bounded(form: Form = {}): Form | undefined {
  const facts = Object.entries(form).filter(([, value]) => value !== undefined);
  if (facts.length === 0) return undefined;
  return Object.fromEntries(facts.map(([key, value]) => [key, typeof value === "string" ? clip(value) : value]));
}
