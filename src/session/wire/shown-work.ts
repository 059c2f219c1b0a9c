import { pathsOfToolCall } from "../../protocol/accessors.js";
import { readPatch } from "../../protocol/v2/patch.js";
import { dig, type JsonObject, objectsAt, stringAt, stringsIn } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { FILE_TEXT_KEPT } from "../../trace/events.js";
import { marksIn } from "../../trace/marks.js";
import type { Excerpt, ToolCall, Turn } from "../types.js";

const ABOUT_KEPT = 4000;
const MARKS_KEPT = 20;
const DIFFS_KEPT = 5;
const TEXTS_KEPT = 20;
const TEXT_START = 500;
const DESCRIBING = ["title", "rawInput", "locations", "content"];

/** A file's long text must not crowd out its path. */
const startsOf = (value: unknown): string =>
  stringsIn(value)
    .slice(0, TEXTS_KEPT)
    .map((text) => clip(text, TEXT_START))
    .join(" ");

/** What a permission request, and the updates before it, give the user to decide by. */
export function shownToDecide(request: JsonObject, call: ToolCall | undefined, { transcript }: Turn): string {
  const { title, description, subject } = request;
  const terminals = transcript.items.slice(-TEXTS_KEPT).filter(({ type, endedAt }) => type === "terminal" && !endedAt);
  const own = [title, description, dig(subject, "toolCall") ? [] : subject, terminals.map((item) => item.title)];
  return [startsOf(own), ...Object.values(call?.shown?.described ?? {})].join(" ").trim();
}

/** Adds one message about a tool call to what the client has been shown of it. */
export function addShownWork(call: ToolCall, body: JsonObject, here: () => Excerpt): void {
  call.shown ??= { about: "", described: {}, marks: new Set(), diffs: [], bytes: 0 };
  const { shown } = call;
  shown.bytes += JSON.stringify(body).length;
  if (shown.about.length < ABOUT_KEPT)
    shown.about += clip(stringsIn([body.title, body.rawInput, pathsOfToolCall(body)]).join(" "), ABOUT_KEPT);
  for (const field of DESCRIBING) if (body[field] != null) shown.described[field] = startsOf(body[field]);
  addShownOutput(call, stringsIn([body.content, body.rawOutput, body._meta]).join(" "), 0);
  const diffs = objectsAt(body, "content").filter(({ type }) => type === "diff");
  if (diffs.length === 0) return;
  const sides = diffs.flatMap(sidesOf);
  shown.hasBareDiff = sides.length === 0;
  shown.diffs = sides.slice(0, DIFFS_KEPT).map((diff) => {
    const [path = "", oldText, newText = ""] = ["path", "oldText", "newText"].map((key) => {
      const text = stringAt(diff, key);
      return text && clip(text, FILE_TEXT_KEPT);
    });
    return { path, oldText, newText, at: here() };
  });
}

export function addShownOutput({ shown }: ToolCall, text: string, bytes: number): void {
  if (!shown) return;
  shown.bytes += bytes;
  for (const mark of marksIn(text)) if (shown.marks.size < MARKS_KEPT) shown.marks.add(mark);
}

/** In v2 a diff has a patch in place of its two texts, and each hunk of that shows a part of them. */
function sidesOf(diff: JsonObject): JsonObject[] {
  if (!diff.changes) return [diff];
  const path = objectsAt(diff, "changes")[0]?.path;
  const text = stringAt(diff, "patch", "format") === "git_patch" ? stringAt(diff, "patch", "text") : undefined;
  return readPatch(text ?? "").hunks.map((hunk) => ({ path, ...hunk }));
}
