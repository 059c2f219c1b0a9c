import { succeeded } from "../../conversation/turn-facts.js";
import type { Turn } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";
import { outputOf } from "../explanations.js";

type Flaw = [subject: string, message: string];

const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** Repeats that show without knowing what the model said. */
function repetitionIn({ text, chunkEnds }: Turn, fewestChunks: number): Flaw | undefined {
  const chunks = chunkEnds.map((end, index) => text.slice(chunkEnds[index - 1] ?? 0, end));
  const last = chunks.at(-1) ?? "";
  if (chunks.length < fewestChunks || last.length < 16) return undefined;
  const grows = (chunk: string, index: number): boolean =>
    index === 0 || (chunk.startsWith(chunks[index - 1] ?? "") && chunk !== chunks[index - 1]);
  if (chunks.every(grows)) return ["cumulative", "Each chunk repeats all the text before it."];
  return text === last + last ? ["twice", "The text was streamed, then sent again whole."] : undefined;
}

function differenceFrom(said: string, text: string): Flaw | undefined {
  // In a saved trace, a secret that spans two chunks is gone from the model's text alone.
  const parts = squeezed(said).split(REDACTED).filter(Boolean);
  const times = parts.length === 0 ? 1 : Math.min(...parts.map((part) => squeezed(text).split(part).length - 1));
  if (times > 1) return ["twice", `The model's text came ${times} times.`];
  if (times === 1) return undefined;
  const comparison = `The model said ${show(said)}, and the client got ${show(text)}.`;
  return text.includes("\ufffd")
    ? ["split-character", `A character that was split across packets became U+FFFD. ${comparison}`]
    : ["lost", comparison];
}

export default defineRule({
  id: "turn/text-intact",
  severity: "warning",
  summary: "The model's text arrives whole, once and in order",
  fix: "Send each new piece of text once, and decode the model's stream with a decoder that keeps its state between packets.",
  source: spec("prompt-turn"),
  unexercised: "no turn that ended well had a scripted answer, or several chunks",
  create: ({ report, pass }) => ({
    turn(turn) {
      // A load replays text into the running turn.
      if (!succeeded(turn) || turn.textCut || turn.alongside.has("session/load")) return;
      const [call, ...more] = turn.modelCalls;
      const said = call?.serves === "text" && more.length === 0 && !call.hungUp ? call.text : undefined;
      const flaw = repetitionIn(turn, said ? 2 : 3) ?? (said ? differenceFrom(said, turn.text) : undefined);
      if (flaw)
        report({
          subject: flaw[0],
          message: flaw[1],
          evidence: [call?.at, turn.firstOutputAt, turn.endedAt],
          cause: outputOf(turn),
        });
      else if (said || turn.chunkEnds.length >= 3) pass();
    },
  }),
});
