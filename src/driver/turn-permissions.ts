import type { PermissionAnswer } from "../desktop/permissions.js";
import { allows } from "../desktop/permissions.js";
import type { JsonObject } from "../support/json.js";
import { Latch, settlesWithin } from "../support/wait.js";
import type { Effects } from "./effects.js";

/** Time for a tool that does not wait for permission to show itself. */
export const THINKING_MS = 300;
const REQUESTS_KEPT = 100;

/** Plays the user at one turn's permission requests. */
export class TurnPermissions {
  readonly asked = new Latch();
  readonly requests: JsonObject[] = [];
  private readonly decided = new Latch();

  constructor(
    public policy: PermissionAnswer | "hold",
    private readonly effects: Effects,
    private readonly mayAllow: boolean,
  ) {}

  answer(answer: PermissionAnswer): void {
    this.policy = answer;
    this.decided.open();
  }

  async decide(request: JsonObject): Promise<PermissionAnswer> {
    if (this.requests.length < REQUESTS_KEPT) this.requests.push(request);
    this.effects.watchFilesOf(request);
    this.asked.open();
    if (this.policy === "hold") await this.decided.opened;
    else if (this.effects.any && this.requests.length === 1) await settlesWithin(this.decided.opened, THINKING_MS);
    return allows(this.policy) && !this.mayAllow ? "reject" : (this.policy as PermissionAnswer);
  }
}
