import { ERROR } from "../../protocol/jsonrpc.js";
import type { Mistake } from "../../protocol/probes.js";
import { isProbe } from "../../protocol/probes.js";
import { stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip } from "../../support/text.js";
import type { AgentProcess, ClientRequest } from "../types.js";
import type { VersionFold } from "./version-fold.js";

/** A session for these must have been opened in this very process. */
const NEED_OPEN_SESSION = ["session/prompt", "session/set_mode", "session/set_config_option"];

/** Works out what the client got wrong in a request, and what unusual thing it did just before. */
export class MistakeFold {
  private readonly cursors = new Set<string>();
  private readonly answeredMethods = new Set<string>();
  private lastWasRefused = false;
  private isPastHandshake = false;

  constructor(private readonly connection: AgentProcess) {}

  requested(request: ClientRequest, version: VersionFold): void {
    const { method, probe } = request;
    const evident = this.evidentIn(request, version);
    // Nothing else about a request matters to an agent that does not have its method.
    request.mistake = isProbe(probe) && evident !== "unknown-method" ? probe : evident;
    this.isPastHandshake ||= method !== "initialize" && this.connection.initializeResult !== undefined;
    request.follows = this.connection.lastAction;
    // Only a request that worked before can show that failures did harm.
    if (this.lastWasRefused && !request.mistake && this.answeredMethods.has(method)) request.follows ??= "errors";
    if (request.mistake === "before-initialize") this.connection.lastAction = request.mistake;
  }

  answered(request: ClientRequest): void {
    // A trace may start after `initialize`, so only the agent's refusal shows that it had not come.
    if (!this.connection.offered && request.error?.code === ERROR.invalidRequest)
      request.mistake ??= "before-initialize";
    const { method, result, error, mistake, follows } = request;
    if (follows === this.connection.lastAction) this.connection.lastAction = undefined;
    this.lastWasRefused = error !== undefined && mistake !== undefined;
    if (!mistake && method !== "session/prompt" && this.answeredMethods.size < 100) this.answeredMethods.add(method);
    const cursor = stringAt(result, "nextCursor");
    if (cursor !== undefined && this.cursors.size < LIMITS.trackedItems) this.cursors.add(clip(cursor));
  }

  private evidentIn(request: ClientRequest, version: VersionFold): Mistake | undefined {
    const { method, params, sessionState, wellFormed } = request;
    const { offered, initializeResult, version: number } = this.connection;
    if (!wellFormed || !offered) return undefined;
    if (method === "initialize" && initializeResult && number === 2) {
      if (this.isPastHandshake) return "late-initialize";
      return Number(params.protocolVersion) < number ? "lower-version" : undefined;
    }
    if (sessionState === "child" && method.startsWith("session/")) return "child-session";
    const ofVersion = initializeResult && version.mistakeIn(request);
    if (ofVersion) return ofVersion;
    if (NEED_OPEN_SESSION.includes(method) && sessionState === "unknown") return "unknown-session";
    if (NEED_OPEN_SESSION.includes(method) && sessionState === "closed") return "closed-session";
    if (NEED_OPEN_SESSION.includes(method) && sessionState === "deleted" && number === 2) return "closed-session";
    const cursor = method === "session/list" ? stringAt(params, "cursor") : undefined;
    const isInvented =
      cursor !== undefined && !this.cursors.has(clip(cursor)) && this.cursors.size < LIMITS.trackedItems;
    return isInvented ? "unknown-cursor" : undefined;
  }
}
