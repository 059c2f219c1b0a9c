import { isFinal, planEntriesIn, textIn } from "../protocol/accessors.js";
import { terminalDataIn } from "../protocol/v2/items.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import { asString, isObject, type JsonObject, objectOr, stringAt } from "../support/json.js";
import { clip } from "../support/text.js";
import { sizeOf, withBlocks, withFields } from "./item-details.js";
import type { Excerpt, ItemDetails, ItemType, Transcript, TranscriptItem } from "./types.js";

/** The characters that one transcript keeps for each type of item. */
export const TEXT_KEPT = 1_000_000;
/** Once a trace's transcripts have taken this much memory, each keeps only its start. */
const BYTES_PER_TRACE = 64 * TEXT_KEPT;
/** A chat that somebody reads goes on after a flood, so its limit is on each item, and it has more room. */
const WHEN_VIEWED = { item: 2 * TEXT_KEPT, type: 128 * TEXT_KEPT, trace: 4 * BYTES_PER_TRACE };
const START_KEPT = 4096;
/** About what a piece of text takes beside its characters, and what an item does. */
const BYTES_PER = { piece: 32, item: 400 };
const CHARACTERS_PER_ITEM = 50;
const ID_KEPT = 200;
const ATTACHMENTS_KEPT = 10;

const TYPES = new Map<unknown, ItemType>([
  ["user_message_chunk", "user"],
  ["user_message", "user"],
  ["agent_message_chunk", "agent"],
  ["agent_message", "agent"],
  ["agent_thought_chunk", "thought"],
  ["agent_thought", "thought"],
  ["tool_call", "tool_call"],
  ["tool_call_update", "tool_call"],
  ["tool_call_content_chunk", "tool_call"],
  ["plan", "plan"],
  ["plan_update", "plan"],
  ["plan_removed", "plan"],
  ["terminal_update", "terminal"],
  ["terminal_output_chunk", "terminal"],
]);

type Item = { -readonly [Key in keyof TranscriptItem]: TranscriptItem[Key] };

/** The items of one type. `joined` is their text, until a change in the middle makes it stale. */
interface Track {
  items: Item[];
  byId: Map<string | undefined, Item>;
  length: number;
  /** How many have been added since its text was last made whole. */
  pieces: number;
  joined: string | undefined;
  isCut: boolean;
}

/** The memory that the transcripts of one trace share. */
export class Room {
  /** The chat is shown to somebody. */
  isViewed = false;
  private bytes = 0;

  constructor(readonly here: () => Excerpt) {}

  get characters(): number {
    return this.bytes < BYTES_PER_TRACE ? TEXT_KEPT : START_KEPT;
  }

  get keepsDetails(): boolean {
    return this.isViewed && this.bytes < WHEN_VIEWED.trace;
  }

  /** Returns whether there was room. */
  take(bytes: number): boolean {
    this.bytes += bytes;
    return this.bytes < BYTES_PER_TRACE;
  }
}

/** Applies updates as a client does, by the rules of its connection's version. */
export class TranscriptFold implements Transcript {
  readonly items: Item[] = [];
  private readonly tracks: Partial<Record<ItemType, Track>> = {};
  private readonly decoders = new Map<Item, InstanceType<typeof TextDecoder>>();
  /** The message that a chunk of v1 goes on with. */
  private streaming: Item | undefined;

  constructor(
    private readonly room: Room,
    private readonly connection: { readonly version: ProtocolVersion },
    /** A turn's transcript repeats a part of its session's, and is never viewed. */
    private readonly isTurns = false,
  ) {}

  private get isDetailed(): boolean {
    return !this.isTurns && this.room.keepsDetails;
  }

  private get characters(): number {
    return this.isDetailed ? WHEN_VIEWED.type : this.room.characters;
  }

  textOf(type: ItemType): string {
    const track = this.trackOf(type);
    track.joined ??= track.items.reduce((all, { text }) => all + text, "");
    return track.joined;
  }

  isCut(type: ItemType): boolean {
    return this.trackOf(type).isCut;
  }

  /** Only in v1 does the client show a prompt by itself. In v2 the agent echoes it. */
  prompted(content: unknown): void {
    if (this.connection.version === 1) this.message("user", { content }, false);
    this.interrupt();
  }

  interrupt(): void {
    this.streaming = undefined;
  }

  itemWith(type: ItemType, id: string | undefined): Item | undefined {
    return this.trackOf(type).byId.get(id !== undefined && id.length > ID_KEPT ? clip(id, ID_KEPT) : id);
  }

  /** The tool call of a permission request is shown too. Only in v2 does it set the status. */
  askedAbout(toolCall: JsonObject): void {
    this.toolCall(this.connection.version === 1 ? { ...toolCall, status: undefined } : toolCall, true);
  }

  update(kind: string, body: JsonObject): Item | undefined {
    if (kind === "agent_message_chunk") return this.message("agent", body, true);
    const [type, isChunk, isV1] = [TYPES.get(kind), kind.endsWith("_chunk"), this.connection.version === 1];
    if (isV1 && this.isDetailed && (kind === "tool_call" || kind === "plan"))
      this.leaveEarlier(kind, stringAt(body, "toolCallId"));
    if (type === "plan") return this.plan(kind, body);
    if (type === "terminal") return this.terminal(body, isChunk);
    if (type === "tool_call") return this.toolCall(body, !isV1 || kind === "tool_call", isChunk);
    return type && (isChunk || !isV1) ? this.message(type, body, isChunk) : undefined;
  }

  /** A new plan, or a new call with an old id, belongs in its own turn, and leaves what an earlier one showed. */
  private leaveEarlier(type: ItemType, id: string | undefined): void {
    const [item, prompt] = [this.itemWith(type, id), this.trackOf("user").items.at(-1)];
    if (item && prompt && item.at.event < prompt.at.event) this.trackOf(type).byId.delete(item.id);
  }

  private message(type: ItemType, body: JsonObject, isChunk: boolean): Item | undefined {
    const { streaming } = this;
    const { content, messageId } = body;
    const id = typeof messageId === "string" ? messageId : undefined;
    let item: Item | undefined;
    if (this.connection.version === 2) item = this.itemFor(type, id);
    else if (isChunk && streaming?.type === type && (id ?? streaming.id) === streaming.id) item = streaming;
    else item = this.add(type, id);
    this.streaming = item;
    if (!item || content === undefined) return item;
    this.write(item, textIn(body) ?? "", isChunk);
    if (!isChunk || objectOr(content).type !== "text") this.attach(item, [content].flat(), isChunk);
    return item;
  }

  private toolCall(body: JsonObject, mayBegin: boolean, isChunk = false): Item | undefined {
    const id = stringAt(body, "toolCallId");
    const item = id === undefined ? undefined : this.itemFor("tool_call", id, mayBegin);
    if (!item) return undefined;
    this.detailFields(item, body);
    this.patch(item, body, { title: undefined, kind: undefined, status: "pending" });
    item.status ??= "pending";
    item.endedAt = isFinal(item.status) ? (item.endedAt ?? this.room.here()) : undefined;
    if (!this.sets(body.content)) return item;
    const blocks = [body.content]
      .flat()
      .map((block) => (isObject(block) && block.type === "content" ? block.content : block));
    this.write(item, blocks.map((block) => stringAt(block, "text") ?? "").join(""), isChunk);
    this.attach(item, blocks, isChunk);
    return item;
  }

  private plan(kind: string, body: JsonObject): Item | undefined {
    const plan = isObject(body.plan) ? body.plan : body;
    const item = this.itemFor("plan", stringAt(plan, "planId"), kind !== "plan_removed");
    if (!item) return undefined;
    item.entries = planEntriesIn(kind, body);
    item.status = kind === "plan_removed" ? "removed" : undefined;
    this.write(item, item.entries?.map(({ text }) => text).join("\n") ?? asString(plan.content), false);
    if (this.isCut("plan")) item.entries = undefined;
    return item;
  }

  private terminal(body: JsonObject, isChunk: boolean): Item | undefined {
    const id = stringAt(body, "terminalId");
    const item = id === undefined ? undefined : this.itemFor("terminal", id);
    if (!item) return undefined;
    if (!isChunk) this.detailFields(item, body);
    this.patch(item, { title: body.command }, { title: undefined });
    if (body.exitStatus !== undefined) item.endedAt = body.exitStatus ? (item.endedAt ?? this.room.here()) : undefined;
    if (!isChunk && body.output === undefined) return item;
    // A piece may end inside a character.
    const decoder = (isChunk && this.decoders.get(item)) || new TextDecoder();
    this.decoders.set(item, decoder);
    this.write(item, decoder.decode(Buffer.from(terminalDataIn(body) ?? "", "base64"), { stream: true }), isChunk);
    return item;
  }

  /** In v1 a null is like an absent field. In v2 it clears. */
  private sets(value: unknown): boolean {
    return value !== undefined && (value !== null || this.connection.version === 2);
  }

  private patch(item: Item, body: JsonObject, defaults: Pick<Item, "title" | "kind" | "status">): void {
    for (const key of Object.keys(defaults) as (keyof typeof defaults)[]) {
      const value = body[key];
      if (this.sets(value)) item[key] = typeof value === "string" ? clip(value) : defaults[key];
    }
  }

  private attach(item: Item, blocks: unknown[], adds: boolean): void {
    const types = blocks.flatMap((block) => stringAt(block, "type")?.slice(0, 40) ?? []);
    item.attachments = [...new Set([...(adds ? item.attachments : []), ...types])]
      .filter((type) => type !== "text")
      .slice(0, ATTACHMENTS_KEPT);
    if (this.isDetailed) this.detail(item, withBlocks(item.details ?? {}, blocks, adds));
  }

  private detailFields(item: Item, body: JsonObject): void {
    const sets = (value: unknown): boolean => this.sets(value);
    if (this.isDetailed) this.detail(item, withFields(item.details ?? {}, body, sets));
  }

  private detail(item: Item, details: ItemDetails): void {
    this.room.take(sizeOf(details) - sizeOf(item.details));
    item.details = details;
  }

  private write(item: Item, text: string, adds: boolean): void {
    const track = this.trackOf(item.type);
    if (adds && (track.isCut || item.details?.isCut)) return;
    const replaced = adds ? 0 : item.text.length;
    const inTrack = Math.max(replaced, this.characters - track.length + replaced);
    const left = this.isDetailed ? Math.min(inTrack, WHEN_VIEWED.item - item.text.length + replaced) : inTrack;
    const isCut = text.length > left;
    const kept = isCut ? clip(text, left) : text;
    track.isCut ||= text.length > inTrack;
    if (this.room.isViewed && (isCut || item.details?.isCut)) item.details = { ...item.details, isCut };
    track.length += kept.length - replaced;
    this.room.take(kept.length - replaced + (adds ? BYTES_PER.piece : 0));
    item.text = adds ? item.text + kept : kept;
    const isAtEnd = track.joined !== undefined && replaced === 0 && item === track.items.at(-1);
    if (track.items.length === 1) track.joined = item.text;
    else track.joined = isAtEnd ? track.joined + kept : undefined;
    if (++track.pieces * BYTES_PER.piece < Math.max(track.length, START_KEPT)) return;
    // A text that was added up keeps its pieces until it is read, and small ones take many times its size.
    for (const whole of [item.text, track.joined]) /^/.test(whole ?? "");
    track.pieces = 0;
  }

  private itemFor(type: ItemType, id: string | undefined, mayBegin = true): Item | undefined {
    return this.itemWith(type, id) ?? (mayBegin ? this.add(type, id) : undefined);
  }

  private add(type: ItemType, id: string | undefined): Item | undefined {
    const track = this.trackOf(type);
    if (track.items.length * CHARACTERS_PER_ITEM >= this.characters) {
      track.isCut = true;
      return undefined;
    }
    const item = { type, id: id && clip(id, ID_KEPT), at: this.room.here(), text: "", attachments: [] };
    this.items.push(item);
    track.items.push(item);
    track.byId.set(item.id, item);
    this.streaming = undefined;
    this.room.take(BYTES_PER.item);
    return item;
  }

  private trackOf(type: ItemType): Track {
    this.tracks[type] ??= { items: [], byId: new Map(), length: 0, pieces: 0, joined: "", isCut: false };
    return this.tracks[type];
  }
}
