import type { RpcError } from "../protocol/jsonrpc.js";
import { type JsonObject, stringAt } from "../support/json.js";

export interface TurnResult {
  /** Absent if the prompt got an error or no reply. */
  stopReason?: string;
  error?: RpcError;
  /** The agent's message, up to its first million characters. */
  text: string;
  /** The turn's first thousand updates. */
  updates: JsonObject[];
  /** The params of each permission request. */
  permissionRequests: JsonObject[];
  durationMs: number;
  /** From the cancel to the response, if the turn was cancelled. */
  cancelLatencyMs?: number;
}

const UPDATES_KEPT = 1000;
const TEXT_KEPT = 1_000_000;
const UPDATE_CHARACTERS_KEPT = 16_000_000;

/** What a scenario is told of a turn's updates. Bounded, since a turn may never end. */
export class TurnLog {
  readonly updates: JsonObject[] = [];
  private readonly pieces: string[] = [];
  private textLength = 0;
  private updateCharacters = 0;

  get text(): string {
    return this.pieces.join("").slice(0, TEXT_KEPT);
  }

  add(update: JsonObject): void {
    if (this.updates.length < UPDATES_KEPT && this.updateCharacters < UPDATE_CHARACTERS_KEPT) {
      this.updates.push(update);
      this.updateCharacters += JSON.stringify(update).length;
    }
    const kind = update.sessionUpdate;
    const text = kind === "agent_message_chunk" && this.textLength < TEXT_KEPT && stringAt(update, "content", "text");
    if (!text) return;
    this.pieces.push(text);
    this.textLength += text.length;
  }
}
