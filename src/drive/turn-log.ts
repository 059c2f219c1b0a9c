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
const UPDATE_CHARACTERS_KEPT = 16_000_000;

/** What a scenario is told of a turn's updates. Bounded, since a turn may never end. */
export class TurnLog {
  readonly updates: JsonObject[] = [];
  private characters = 0;

  add(update: JsonObject): void {
    if (this.updates.length >= UPDATES_KEPT || this.characters >= UPDATE_CHARACTERS_KEPT) return;
    this.updates.push(update);
    this.characters += JSON.stringify(update).length;
  }
}
