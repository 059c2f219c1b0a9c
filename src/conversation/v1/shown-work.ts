import { pathsOfToolCall } from "../../protocol/v1/accessors.js";
import { type JsonObject, objectsAt, stringAt, stringsIn } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { FILE_TEXT_KEPT } from "../../trace/events.js";
import { marksIn } from "../../trace/marks.js";
import type { Excerpt, ToolCall } from "../types.js";

const ABOUT_KEPT = 4000;
const MARKS_KEPT = 20;
const DIFFS_KEPT = 5;

/** Adds one message about a tool call to what the client has been shown of it. */
export function addShownWork(call: ToolCall, body: JsonObject, here: () => Excerpt): void {
  call.shown ??= { about: "", marks: new Set(), diffs: [], bytes: 0 };
  const { shown } = call;
  shown.bytes += JSON.stringify(body).length;
  if (shown.about.length < ABOUT_KEPT)
    shown.about += clip(stringsIn([body.title, body.rawInput, pathsOfToolCall(body)]).join(" "), ABOUT_KEPT);
  for (const mark of marksIn(stringsIn([body.content, body.rawOutput, body._meta]).join(" ")))
    if (shown.marks.size < MARKS_KEPT) shown.marks.add(mark);
  const diffs = objectsAt(body, "content").filter(({ type }) => type === "diff");
  if (diffs.length === 0) return;
  shown.diffs = diffs.slice(0, DIFFS_KEPT).map((diff) => {
    const [path = "", oldText, newText = ""] = ["path", "oldText", "newText"].map((key) => {
      const text = stringAt(diff, key);
      return text && clip(text, FILE_TEXT_KEPT);
    });
    return { path, oldText, newText, at: here() };
  });
}
