import { toolCallAskedAbout } from "../protocol/accessors.js";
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
  /**
   * The same, each with all that had been said of its tool call by then under `toolCall`.
   * @internal
   */
  permissionsShown?: JsonObject[];
  /**
   * Which of these had more than was kept.
   * @internal
   */
  cut?: Partial<Record<"text" | "updates" | "permissionRequests", boolean>>;
  durationMs: number;
  /**
   * The same without acp-check's own stalls, and its pause before it allows a tool.
   * @internal
   */
  agentsMs?: number;
  /** From the cancel to the response, if the turn was cancelled. */
  cancelLatencyMs?: number;
  /** @internal */
  stopping?: Stopping;
  /** @internal What became of each command that ran at its cancel. */
  commandsAfterCancel?: ("stopped" | "survived")[];
}

const UPDATES_KEPT = 1000;
const UPDATE_CHARACTERS_KEPT = 16_000_000;

/** What a scenario is told of a turn's updates. Bounded, since a turn may never end. */
export class TurnLog {
  readonly updates: JsonObject[] = [];
  isCut = false;
  private characters = 0;

  /** A permission request need not repeat what the user has been shown of its tool call. */
  asShown(request: JsonObject): JsonObject {
    const asked = toolCallAskedAbout(request);
    if (asked?.toolCallId === undefined) return request;
    const earlier = this.updates.filter(
      ({ toolCallId, sessionUpdate }) => toolCallId === asked.toolCallId && sessionUpdate !== "tool_call_content_chunk",
    );
    const fields = [...earlier, asked].flatMap(Object.entries);
    const toolCall = Object.fromEntries(fields.filter(([key, value]) => key !== "sessionUpdate" && value !== null));
    return { ...request, toolCall };
  }

  add(update: JsonObject): void {
    this.isCut = this.updates.length >= UPDATES_KEPT || this.characters >= UPDATE_CHARACTERS_KEPT;
    if (this.isCut) return;
    this.updates.push(update);
    this.characters += JSON.stringify(update).length;
  }
}
