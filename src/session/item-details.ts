// What a client draws of an item besides its text. No rule needs it, so it is kept only for a view of the chat.
import { asString, isObject, type JsonObject, objectsAt, stringAt, stringsIn } from "../support/json.js";
import { clip } from "../support/text.js";
import type { ItemDetails } from "./types.js";

const LISTED = 50;
const JSON_KEPT = 20_000;
/** Half a file would make a false diff, so a longer one has none. */
const LONGEST_FILE = 1_000_000;

export const sizeOf = (details: ItemDetails | undefined): number =>
  stringsIn(details).reduce((size, { length }) => size + length, 0);

function jsonOf(value: unknown): string | undefined {
  if (value === null || (isObject(value) && Object.keys(value).length === 0)) return undefined;
  return clip(typeof value === "string" ? value : JSON.stringify(value, null, 2), JSON_KEPT);
}

function nameOf(block: JsonObject): string {
  const { title, name, uri, mimeType } = isObject(block.resource) ? block.resource : block;
  const address = asString(uri).startsWith("data:") ? "" : asString(uri);
  return clip([asString(title) || asString(name), address || asString(mimeType)].filter(Boolean).join(" "), 300);
}

function diffsIn(block: JsonObject): NonNullable<ItemDetails["diffs"]> {
  if (block.changes) {
    const changes = objectsAt(block, "changes").slice(0, LISTED);
    // One patch covers all the files.
    return changes.map(({ path, oldPath, operation }, index) => ({
      path: clip([oldPath, path].map(asString).filter(Boolean).join(" → "), 500),
      operation: clip(asString(operation), 40),
      patch: index === changes.length - 1 ? clip(stringAt(block, "patch", "text") ?? "", LONGEST_FILE) : "",
    }));
  }
  const [oldText, newText] = [asString(block.oldText), asString(block.newText)];
  const sides = Math.max(oldText.length, newText.length) <= LONGEST_FILE ? { oldText, newText } : undefined;
  return [{ path: clip(asString(block.path), 500), operation: block.oldText == null ? "add" : undefined, sides }];
}

/** The blocks that are no text, after those that the item has if they only add. */
export function withBlocks(details: ItemDetails, given: unknown[], adds: boolean): ItemDetails {
  const blocks = given.filter(isObject);
  const listOf = <Entry>(old: Entry[] | undefined, added: Entry[]): Entry[] | undefined => {
    if (added.length === 0) return adds ? old : undefined;
    return [...((adds && old) || []), ...added].slice(0, LISTED);
  };
  const ofType = (wanted: string): JsonObject[] => blocks.filter(({ type }) => type === wanted).slice(0, LISTED);
  const others = blocks.filter(({ type }) => type !== "text" && type !== "diff" && type !== "terminal");
  return {
    ...details,
    attachments: listOf(
      details.attachments,
      others.slice(0, LISTED).map((block) => ({ type: clip(asString(block.type), 40), name: nameOf(block) })),
    ),
    diffs: listOf(details.diffs, ofType("diff").flatMap(diffsIn)),
    terminalIds: listOf(
      details.terminalIds,
      ofType("terminal").map(({ terminalId }) => clip(asString(terminalId))),
    ),
  };
}

/** `sets` says whether a field's value replaces the one before. */
export function withFields(details: ItemDetails, body: JsonObject, sets: (value: unknown) => boolean): ItemDetails {
  const next = { ...details };
  if (sets(body.rawInput)) next.input = jsonOf(body.rawInput);
  if (sets(body.rawOutput)) next.rawOutput = jsonOf(body.rawOutput);
  if (sets(body.exitStatus)) next.exit = exitOf(body.exitStatus);
  if (sets(body.locations))
    next.locations = objectsAt(body, "locations")
      .slice(0, LISTED)
      .map(({ path, line }) => `${clip(asString(path), 500)}${typeof line === "number" ? `:${line}` : ""}`);
  return next;
}

export function exitOf(status: unknown): string | undefined {
  if (!isObject(status)) return undefined;
  if (typeof status.signal === "string") return `signal ${clip(status.signal, 40)}`;
  return typeof status.exitCode === "number" ? `exit code ${status.exitCode}` : "ended";
}
