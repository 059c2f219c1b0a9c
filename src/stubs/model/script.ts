import { Latch } from "../../support/wait.js";

/** One reply of the scripted model. A turn's first request gets the first step, and each round of tools moves on by one. */
export interface ModelStep {
  say?: string;
  /** Calls the agent's shell tool, once for each command. */
  shell?: string | string[];
  /** Calls the agent's tool for writing a file. */
  write?: { path: string; content: string };
  /** Calls the agent's plan tool with these entries. */
  plan?: string[];
  /** How the reply ends, if not normally. `cut` drops the connection in mid-stream. */
  end?: "max-tokens" | "refusal" | "cut";
  /** Answers with this HTTP status instead. */
  fail?: number;
  /** Keeps the reply open until the turn is cancelled or released. */
  hold?: "before-first-token" | "after-first-token" | "before-last-token";
  /** Sends the reply in packets that end inside characters. */
  splitCharacters?: boolean;
}

/** What the model is to do for one prompt, and what has become of it. */
export class Script {
  readonly held = new Latch();
  readonly released = new Latch();
  /** The model has failed or been asked again, so the agent may be at it for a long time. */
  readonly retrying = new Latch();
  private wasAsked = false;
  state: "running" | "cancelled" | "over" = "running";
  openReplies = 0;

  constructor(
    readonly number: number,
    readonly prompt: string,
    readonly steps: ModelStep[],
    /** Text that the turn's request should hold, such as an attachment's name. */
    readonly expects?: string,
  ) {}

  noteRequest({ fail, end }: ModelStep): void {
    if (this.wasAsked || fail || end === "cut") this.retrying.open();
    this.wasAsked = true;
    this.openReplies++;
  }

  /** The last step repeats, because agents retry. */
  stepAfter(toolResults: number): ModelStep {
    let unanswered = toolResults;
    for (const step of this.steps) {
      const calls = [step.shell ?? [], step.write ?? [], step.plan ? [step.plan] : []].flat().length;
      if (calls === 0 || unanswered === 0) return step;
      unanswered = Math.max(0, unanswered - calls);
    }
    return this.steps.at(-1) ?? {};
  }
}
