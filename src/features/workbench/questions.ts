// The agent's permission requests and forms, open until the person answers them.
import type { ChosenOption, PermissionAnswer } from "../../client/permissions.js";
import { allows, answerFor } from "../../client/permissions.js";
import type { FormAnswer } from "../../client/services/forms.js";
import type { Person } from "../../drive/context.js";
import { UsageError } from "../../support/errors.js";
import { asString, type JsonObject, objectsAt } from "../../support/json.js";

export type Question = { event: number; sessionId: string; params: JsonObject } & (
  | { kind: "permission"; settle(answer: PermissionAnswer | ChosenOption): void }
  | { kind: "form"; settle(answer: FormAnswer): void }
);

export class Questions implements Person {
  readonly open = new Map<number, Question>();

  /** `lastAsked` is the number of the request that is being served. */
  constructor(
    private readonly lastAsked: () => number,
    private readonly mayAllow: boolean,
  ) {}

  decide(params: JsonObject): Promise<PermissionAnswer | ChosenOption> {
    return new Promise((settle) => this.add({ ...this.about(params), kind: "permission", settle }));
  }

  fillIn(params: JsonObject): Promise<FormAnswer> {
    return new Promise((settle) => this.add({ ...this.about(params), kind: "form", settle }));
  }

  /** Chooses an option by its place. Returns the answer by which a scenario chooses one of its kind. */
  choose(event: number, place: number): { question: Question; answer: PermissionAnswer } {
    const question = this.open.get(event);
    const option = objectsAt(question?.params, "options")[place];
    if (question?.kind !== "permission" || !option) throw new UsageError("That permission request is no longer open.");
    const answer = answerFor(option.kind) ?? "reject";
    if (allows(answer) && !this.mayAllow) throw new UsageError("--permissions reject never allows a tool.");
    this.open.delete(event);
    question.settle({ optionId: option.optionId });
    return { question, answer };
  }

  submit(event: number, answer: FormAnswer): Question {
    const question = this.open.get(event);
    if (question?.kind !== "form") throw new UsageError("That form is no longer open.");
    this.open.delete(event);
    question.settle(answer);
    return question;
  }

  /** As a client does at Stop. */
  dismiss(questions: Iterable<Question>): void {
    for (const question of [...questions]) {
      this.open.delete(question.event);
      if (question.kind === "form") question.settle("dismiss");
      else question.settle("cancelled");
    }
  }

  private about(params: JsonObject): Pick<Question, "event" | "sessionId" | "params"> {
    return { event: this.lastAsked(), sessionId: asString(params.sessionId), params };
  }

  private add(question: Question): void {
    this.open.set(question.event, question);
  }
}
