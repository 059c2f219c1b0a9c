import { isMessage, isSpeech, textIn } from "../../protocol/accessors.js";
import type { JsonObject } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { Restore, Turn } from "../types.js";
import { placeInReplay, TEXT_KEPT } from "../wire/updates.js";

const MESSAGES_KEPT = 500;

/** In v2 a chunk adds to the message of its id, and a whole message takes the place of what that id had. */
export class MessageFold {
  private readonly texts = new WeakMap<object, Record<string, Map<unknown, string>>>();

  constructor(private readonly state: FoldState) {}

  inTurn(turn: Turn, kind: string, body: JsonObject): void {
    if (!isSpeech(kind) || (turn.textCut && kind === "agent_message_chunk")) return;
    const field = isMessage(kind) ? "text" : "thoughts";
    const parts = this.apply(turn, field, kind, body);
    if (!parts || kind.endsWith("_chunk")) return;
    const whole = [...parts.values()].join("");
    turn[field] = clip(whole, TEXT_KEPT);
    if (field === "text") Object.assign(turn, { textCut: turn.textCut || whole.length > TEXT_KEPT, chunkEnds: [] });
  }

  inReplay(restore: Restore, kind: string, body: JsonObject): void {
    const [part, speaker] = placeInReplay(this.state, restore, kind);
    const parts = part && speaker && part[speaker].length < TEXT_KEPT && this.apply(part, speaker, kind, body);
    if (parts) part[speaker] = [...parts.values()].join("");
  }

  private apply(owner: object, field: string, kind: string, body: JsonObject): Map<unknown, string> | undefined {
    const text = textIn(body);
    const fields = this.texts.get(owner) ?? {};
    const parts = fields[field] ?? new Map<unknown, string>();
    if (text === undefined || parts.size >= MESSAGES_KEPT) return undefined;
    if (parts.size === 0) this.texts.set(owner, { ...fields, [field]: parts });
    const kept = kind.endsWith("_chunk") ? (parts.get(body.messageId) ?? "") : "";
    if (kept.length <= TEXT_KEPT) parts.set(body.messageId, kept + clip(text, TEXT_KEPT + 1));
    return parts;
  }
}
