import type { ChosenOption, PermissionAnswer } from "../client/permissions.js";
import { allows } from "../client/permissions.js";
import { outlasting, PATIENCE } from "../session/patience.js";
import type { JsonObject } from "../support/json.js";
import { Latch, settlesWithin } from "../support/wait.js";
import type { Person } from "./context.js";
import type { Effects } from "./effects.js";
import type { PermissionPolicy } from "./turn-options.js";

/** Time for a tool that does not wait for permission to show itself, and for the state to say that the agent waits. */
export const THINKING_MS = outlasting(PATIENCE.requiresAction);
const REQUESTS_KEPT = 100;

/** An agent may take any other answer for a yes. */
const PLAIN_REFUSALS: PermissionAnswer[] = ["reject", "cancelled"];

interface User {
  mayAllow: boolean;
  thinkingMs: number;
  /** Whether a request must get a plain refusal, whatever the turn's answer is. */
  declines(request: JsonObject): boolean;
  person?: Person;
}

/** Plays the user at one turn's permission requests. */
export class TurnPermissions {
  readonly requests: JsonObject[] = [];
  refusals = 0;
  declined = 0;
  /** How long the answer was kept back, for the rules' sake. */
  ponderedMs = 0;
  private readonly decided = new Latch();
  private asked = 0;

  constructor(
    private policy: PermissionPolicy,
    private readonly effects: Effects,
    private readonly user: User,
  ) {}

  get isCut(): boolean {
    return this.asked > REQUESTS_KEPT;
  }

  get allowsAny(): boolean {
    return [this.policy].flat().some(allows);
  }

  answer(policy: PermissionAnswer | PermissionAnswer[]): void {
    this.policy = policy;
    this.decided.open();
  }

  async decide(request: JsonObject): Promise<PermissionAnswer | ChosenOption> {
    const { mayAllow, thinkingMs, declines, person } = this.user;
    const index = this.asked++;
    if (index < REQUESTS_KEPT) this.requests.push(request);
    this.effects.watchFilesOf(request);
    // A request that crosses a Stop is not theirs to answer.
    if (person && !this.decided.isOpen) return person.decide(request);
    if (answerTo(this.policy, index) === "hold") await this.decided.opened;
    else if (this.effects.any && index === 0) {
      const since = performance.now();
      await settlesWithin(this.decided.opened, thinkingMs);
      this.ponderedMs = performance.now() - since;
    }
    const answer = answerTo(this.policy, index) as PermissionAnswer;
    if (!allows(answer)) this.refusals++;
    if (allows(answer) && !mayAllow) return "reject";
    if (PLAIN_REFUSALS.includes(answer) || !declines(request)) return answer;
    this.declined++;
    return "reject";
  }
}

export function answerTo<Answer extends string>(policy: Answer | Answer[], index: number): Answer {
  return typeof policy === "string" ? policy : ((policy[index] ?? policy.at(-1)) as Answer);
}
