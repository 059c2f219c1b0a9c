import { isMessage, textIn } from "../protocol/accessors.js";
import type { RpcError } from "../protocol/jsonrpc.js";
import type { JsonObject } from "../support/json.js";
import type { Stopping } from "./turn-aftermath.js";

/** What a scenario is told of a turn that is over. */
export interface TurnResult {
  /** Absent if the turn ended with an error, or not at all. In v2, `none` if its `idle` gave no reason. */
  stopReason?: string;
  error?: RpcError;
  /** The agent's message, up to its first million characters. */
  text: string;
  /** The turn's first thousand updates. */
  updates: JsonObject[];
  /** The params of each permission request. */
  permissionRequests: JsonObject[];
  /**
   * How many of them were refused for not being about the scenario's own work.
   * @internal
   */
  declined?: number;
  durationMs: number;
  /** From the cancel to the response, if the turn was cancelled. */
  cancelLatencyMs?: number;
  /** @internal */
  stopping?: Stopping;
}

const UPDATES_KEPT = 1000;
const TEXT_KEPT = 1_000_000;
const UPDATE_CHARACTERS_KEPT = 16_000_000;

/** What a scenario is told of a turn's updates. Bounded, since a turn may never end. */
export class TurnLog {
  readonly updates: JsonObject[] = [];
  private readonly pieces: string[] = [];
  private readonly messageIds: unknown[] = [];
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
    const text = isMessage(kind) && this.textLength < TEXT_KEPT ? textIn(update) : undefined;
    if (text === undefined) return;
    // In v2, a whole message takes the place of its chunks.
    for (const [index, id] of kind === "agent_message" ? this.messageIds.entries() : [])
      if (id === update.messageId) this.pieces[index] = "";
    if (!text) return;
    this.pieces.push(text);
    this.messageIds.push(update.messageId);
    this.textLength += text.length;
  }
}
