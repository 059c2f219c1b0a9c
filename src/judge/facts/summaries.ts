// What an agent hands its model to summarise once the context is full.
import { marksOf } from "../../session/outlines.js";
import type { ModelRequest } from "../../session/signals.js";
import type { Conversation, Excerpt } from "../../session/types.js";
import { type Line, lineOf } from "./line.js";
import type { Planted } from "./planted.js";

export class SummaryFacts {
  private first: { holds: string; at: Excerpt } | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly planted: Planted,
  ) {}

  modelRequest(request: ModelRequest): void {
    const { fullContext, ending } = this.conversation.turns.at(-1) ?? {};
    if (this.first || request.turn || !fullContext || ending) return;
    const holds = this.planted.among([...marksOf(request)]);
    if (holds) this.first = { holds, at: request.call.at };
  }

  lines(): Line[] {
    return lineOf("its request for a summary", [this.first && `holds ${this.first.holds}`], [this.first?.at]);
  }
}
