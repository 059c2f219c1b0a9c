// Text that comes in chunks: which stream a chunk belongs to, and where a stream ends.
import { sessionIdIn } from "../../protocol/accessors.js";
import { parseLine, type Reading } from "../../protocol/message.js";
import { isBase64 } from "../../protocol/v2/items.js";
import { asString, dig, type JsonObject, objectOr } from "../../support/json.js";
import type { WireEvent } from "../events.js";

export interface Chunk {
  stream: string;
  /** Text of another kind does not go on from this one. */
  kind: string;
  text: string;
  reading: Reading;
}

/** `isCut`: the text stopped short, so what looks like the start of a secret may be one. */
export interface StreamEnd {
  stream: string;
  isCut: boolean;
}

/** Where each kind of chunk has its text, and the id of its stream within the session. */
function placeIn(update: JsonObject): { holder: JsonObject; field: string; id: unknown } {
  if (update.sessionUpdate === "terminal_output_chunk") return { holder: update, field: "data", id: update.terminalId };
  if (update.sessionUpdate === "tool_call_content_chunk")
    return { holder: objectOr(dig(update, "content", "content")), field: "text", id: update.toolCallId };
  return { holder: objectOr(update.content), field: "text", id: undefined };
}

/** The same line with another text. A terminal's bytes are read and written as Latin-1. */
export function withText(event: WireEvent, text: string): WireEvent {
  const { json } = parseLine(event.line);
  const { holder, field } = placeIn(objectOr(dig(json, "params", "update")));
  holder[field] = field === "data" ? Buffer.from(text, "latin1").toString("base64") : text;
  const line = JSON.stringify(json);
  if (!event.base64) return { ...event, line };
  // A line that was not UTF-8 stays so.
  const bytes = Buffer.from(line).toString("latin1").replaceAll("\xef\xbf\xbd", "\xff");
  return { ...event, line, base64: btoa(bytes) };
}

export class TextStreams {
  /** The stream of each open request that makes a session speak. */
  private readonly requests = new Map<string, string>();
  /** A key that is built again must be hashed again, for every chunk. */
  private latest: { process?: number; sessionId?: string; stream: string } = { stream: "" };

  read({ from, process = 1 }: WireEvent, reading: Reading): Chunk | StreamEnd | undefined {
    const { json, kind } = reading;
    if (!json) return undefined;
    const sessionId = sessionIdIn(json);
    if (process !== this.latest.process || sessionId !== this.latest.sessionId)
      this.latest = { process, sessionId, stream: `${process} ${sessionId}` };
    const { stream } = this.latest;
    if (kind === "notification") return this.inUpdate(stream, reading);
    const request = `${process} ${JSON.stringify(json.id)}`;
    if (from === "client" && /^session\/(prompt|load|resume)$/.test(asString(json.method))) {
      this.requests.set(request, stream);
      return undefined;
    }
    const ended = from === "agent" && kind === "response" ? this.requests.get(request) : undefined;
    if (ended === undefined) return undefined;
    this.requests.delete(request);
    const reason = dig(json, "result", "stopReason");
    // In v2 the result of a prompt is only a receipt.
    if (reason === undefined && dig(json, "result", "messageId") !== undefined) return undefined;
    return { stream: ended, isCut: "error" in json || (reason !== undefined && reason !== "end_turn") };
  }

  private inUpdate(stream: string, reading: Reading): Chunk | StreamEnd | undefined {
    const update = objectOr(objectOr(reading.json?.params).update);
    const kind = asString(update.sessionUpdate);
    if (update.stopReason !== undefined) return { stream, isCut: update.stopReason !== "end_turn" };
    if (kind === "tool_call" || kind === "tool_call_update") return { stream, isCut: false };
    if (!kind.endsWith("_chunk")) return undefined;
    const { holder, field, id } = placeIn(update);
    const text = holder[field];
    if (typeof text !== "string" || (field === "data" && !isBase64(text))) return undefined;
    return {
      stream: id === undefined ? stream : `${stream} ${asString(id)}`,
      kind,
      reading,
      text: field === "data" ? Buffer.from(text, "base64").toString("latin1") : text,
    };
  }
}
