import type { ChosenOption, PermissionAnswer } from "../client/permissions.js";
import type { FormAnswer } from "../client/services/forms.js";
import type { Listeners, ToolEvent, Update } from "../session/signals.js";
import type { AgentProcess, ClientRequest } from "../session/types.js";
import type { JsonObject } from "../support/json.js";

/** A scenario's turn, as it is told of what the fold has taken in. */
export interface TurnListener {
  sent(request: ClientRequest): void;
  update(update: Update): void;
  toolCall(event: ToolEvent): void;
  /** It may have ended. */
  look(): void;
  decide(request: JsonObject): Promise<PermissionAnswer | ChosenOption>;
  fillIn(): Promise<FormAnswer>;
  /** A cancel is being sent for its session. */
  cancelled(): void;
}

/** Leads from the fold's turns in one process to the scenario's. */
export class OpenTurns {
  /** By the id of the prompt. */
  readonly open = new Map<unknown, TurnListener>();
  private readonly latest = new Map<string, TurnListener>();

  constructor(private readonly channel: { readonly observed: AgentProcess }) {}

  readonly listeners: Listeners = {
    request: (request) => this.own(request)?.sent(request),
    settled: (request) => this.own(request)?.look(),
    toolCall: (event) => this.own(event.turn?.request)?.toolCall(event),
  };

  add(id: unknown, sessionId: string, turn: TurnListener): void {
    this.open.set(id, turn);
    this.latest.set(sessionId, turn);
  }

  runningIn(sessionId: string): TurnListener[] {
    const turns = this.channel.observed.sessions.get(sessionId)?.openTurns ?? [];
    return turns.flatMap(({ request }) => this.own(request) ?? []);
  }

  /** A session works on its oldest turn. What comes outside any turn goes to the last that was prompted. */
  atWorkIn(sessionId: string): TurnListener | undefined {
    for (const { request } of this.channel.observed.sessions.get(sessionId)?.openTurns ?? []) {
      const own = this.own(request);
      if (own) return own;
    }
    return this.latest.get(sessionId);
  }

  private own(request: ClientRequest | undefined): TurnListener | undefined {
    return request?.connection === this.channel.observed ? this.open.get(request.id) : undefined;
  }
}
