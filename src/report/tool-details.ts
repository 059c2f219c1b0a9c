// What the timeline of one turn shows beneath a row: a tool's output, or all of a permission request.
import { structuredPatch } from "diff";
import { toolCallAskedAbout } from "../protocol/accessors.js";
import { terminalDataIn } from "../protocol/v2/items.js";
import { asString, dig, isObject, type JsonObject, objectOr, objectsAt, stringAt } from "../support/json.js";
import { clip, counted, show, withLineFeeds, withoutColours } from "../support/text.js";

const CALLS_KEPT = 200;
const OUTPUT_LINES = 200;
const LINE_LENGTH = 10_000;
/** A diff that takes more changes than this is shown as all the old and all the new. */
const MOST_EDITS = 1000;
const LABEL_WIDTH = 9;

const linesOf = (text: string): string[] =>
  text === "" ? [] : withLineFeeds(text).replace(/\n$/, "").replaceAll("\t", "    ").split("\n");

const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""));

const field = (label: string, text: string): string[] =>
  linesOf(text).map((line, index) => `${(index === 0 ? label : "").padEnd(LABEL_WIDTH)}${clip(line, LINE_LENGTH)}`);

function diffText(diff: JsonObject): string {
  if (diff.changes !== undefined) {
    const changes = objectsAt(diff, "changes").map(({ operation, path }) => `${asString(operation)} ${asString(path)}`);
    return [...changes, stringAt(diff, "patch", "text") ?? []].flat().join("\n");
  }
  const [was, now] = [asString(diff.oldText), asString(diff.newText)];
  const hunks = structuredPatch("", "", was, now, "", "", { maxEditLength: MOST_EDITS })?.hunks;
  const lines = hunks?.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]) ?? [
    ...linesOf(was).map((line) => `-${line}`),
    ...linesOf(now).map((line) => `+${line}`),
  ];
  return [asString(diff.path), ...lines.filter((line) => !line.startsWith("\\"))].join("\n");
}

function blockText(block: JsonObject): string {
  if (block.type === "diff") return diffText(block);
  const { content } = block;
  if (!isObject(content)) return "";
  return stringAt(content, "text") ?? stringAt(content, "resource", "text") ?? `(${show(content.uri ?? content.type)})`;
}

const blocksOf = ({ content }: JsonObject): JsonObject[] => [content].flat().filter(isObject);

interface Source {
  /** Of a tool call, all that has been said of it. */
  fields: JsonObject;
  /** Its output as it was last given whole. */
  whole: string;
  lines: number;
  decoder: InstanceType<typeof TextDecoder>;
}

export class ToolDetails {
  private readonly sources = new Map<string, Source>();
  /** The terminal that each open `terminal/output` is about. */
  private readonly reading = new Map<unknown, unknown>();

  /** The lines are the agent's text as it came, and have yet to be made inert. */
  of(from: "agent" | "client", message: JsonObject): string[] {
    const { method, id } = message;
    const params = objectOr(message.params);
    if (from === "client") {
      const terminal = method === undefined ? this.reading.get(id) : undefined;
      if (terminal === undefined) return [];
      this.reading.delete(id);
      return this.output(this.sourceOf("terminal", terminal), stringAt(message, "result", "output") ?? "", true);
    }
    if (method === "terminal/output" && this.reading.size < CALLS_KEPT) this.reading.set(id, params.terminalId);
    if (method === "session/request_permission") return this.permission(params);
    return method === "session/update" ? this.update(objectOr(params.update)) : [];
  }

  private update(update: JsonObject): string[] {
    const kind = asString(update.sessionUpdate);
    const isWhole = !kind.endsWith("_chunk");
    if (kind.startsWith("terminal_")) {
      const source = this.sourceOf("terminal", update.terminalId);
      const bytes = Buffer.from(terminalDataIn(update) ?? "", "base64");
      return this.output(source, isWhole ? bytes.toString() : source.decoder.decode(bytes, { stream: true }), isWhole);
    }
    if (!kind.startsWith("tool_call")) return [];
    const source = isWhole ? this.merged(update) : this.sourceOf("call", update.toolCallId);
    const text = blocksOf(update).map(blockText).filter(Boolean).join("\n");
    // The raw output mostly says again what the content does.
    const isRaw = text === "" && update.rawOutput != null && source.lines === 0;
    return this.output(source, isRaw ? textOf(update.rawOutput) : text, isWhole);
  }

  private permission(request: JsonObject): string[] {
    const asked = toolCallAskedAbout(request) ?? { toolCallId: dig(request, "subject", "toolCallId") };
    const call = this.merged(asked).fields;
    const titles = new Set([request.title, call.title, request.description].map(asString).filter(Boolean));
    return [
      ...field("title", [...titles].join("\n")),
      ...field("kind", asString(call.kind)),
      ...field("command", stringAt(request, "subject", "command") ?? ""),
      ...field("in", stringAt(request, "subject", "cwd") ?? ""),
      ...field("input", textOf(call.rawInput)),
      ...objectsAt(call, "locations").flatMap(({ path }) => field("path", asString(path))),
      ...blocksOf(call).flatMap((block) => field(block.type === "diff" ? "diff" : "content", blockText(block))),
      ...objectsAt(request, "options").flatMap(({ name, kind, optionId }) =>
        field("option", `${show(name)} (${asString(kind)}, id ${show(optionId)})`),
      ),
    ];
  }

  /** Output that is given whole each time is shown from where it has grown. */
  private output(source: Source, text: string, isWhole: boolean): string[] {
    if (text === "" || source.lines > OUTPUT_LINES) return [];
    const fresh = isWhole && text.startsWith(source.whole) ? text.slice(source.whole.length) : text;
    source.whole = isWhole ? text : source.whole + text;
    const lines = linesOf(withoutColours(fresh));
    const shown = lines.slice(0, OUTPUT_LINES - source.lines).map((line) => clip(line, LINE_LENGTH));
    source.lines += lines.length;
    const left = lines.length - shown.length;
    return left > 0 ? [...shown, `… and ${counted(left, "line")} more; --trace-dir keeps everything.`] : shown;
  }

  private merged(call: JsonObject): Source {
    const source = this.sourceOf("call", call.toolCallId);
    for (const key of ["title", "kind", "rawInput", "locations", "content"])
      source.fields[key] = call[key] ?? source.fields[key];
    return source;
  }

  private sourceOf(type: "call" | "terminal", id: unknown): Source {
    const key = `${type} ${show(id)}`;
    const source = this.sources.get(key) ?? { fields: {}, whole: "", lines: 0, decoder: new TextDecoder() };
    if (id !== undefined) this.sources.set(key, source);
    if (this.sources.size > CALLS_KEPT) this.sources.delete(this.sources.keys().next().value as string);
    return source;
  }
}
