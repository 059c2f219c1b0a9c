// Which of the things that a scenario put on the disk have reached the model or the user.
import type { ModelRequest } from "../../session/signals.js";
import type { Observation } from "../../trace/events.js";

const MOST_PLANTED = 100;

export class Planted {
  private readonly all: { what: string; mark: string }[] = [];

  observation(event: Observation): void {
    if (event.event === "planted" && this.all.length < MOST_PLANTED) this.all.push(event);
  }

  /** In the order of their planting, since a search finds them in any. */
  among(marks: string[] = []): string | undefined {
    return this.all.flatMap(({ what, mark }) => (marks.includes(mark) ? what : [])).join(", ") || undefined;
  }

  /** The line of a text that holds the earliest of them. */
  firstLineIn(text: string): string | undefined {
    const { mark } = this.all.find(({ mark }) => text.includes(mark)) ?? {};
    return mark && text.split("\n").find((line) => line.includes(mark));
  }

  /** What the agent tells its model unasked. */
  toldIn({ messages }: ModelRequest): string[] {
    return (["system", "user"] as const).flatMap((own) => {
      const parts = messages.flatMap(({ role, parts }) => (role === own ? parts : []));
      const told = this.among(parts.flatMap(({ kind, marks = [] }) => (kind === "text" ? marks : [])));
      return told ? `the model gets ${told}, as the ${own}'s` : [];
    });
  }
}
