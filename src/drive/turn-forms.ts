import type { FormAnswer } from "../client/services/forms.js";
import { Latch } from "../support/wait.js";
import type { FormPolicy } from "./turn-options.js";

/** Plays the user at one turn's forms. */
export class TurnForms {
  private readonly decided = new Latch();

  constructor(private policy: FormPolicy) {}

  answer(answer: FormAnswer): void {
    this.policy = answer;
    this.decided.open();
  }

  async fillIn(): Promise<FormAnswer> {
    if (this.policy === "hold") await this.decided.opened;
    return this.policy as FormAnswer;
  }
}
