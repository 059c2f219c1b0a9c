import { defineRule } from "../../judge/engine/rule.js";
import { textIn } from "../../protocol/accessors.js";
import { SETTING_METHODS } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { wasSentDuring } from "../../session/client-actions.js";
import { legibleParts, succeeded } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import type { Damage } from "../../support/damage.js";
import { show, squeezed } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";
import { damaged, damageIn } from "../damaged.js";
import { outputOf } from "../explanations.js";
import { situationOf } from "../situations.js";

type Flaw = [subject: string, message: string];

const CHUNKS_KEPT = 200;
/** A shorter piece of the model's text may as well be in words of the agent's own. */
const TELLING = 8;
const NOTHING_SHOWN_FIX = "Send the model's answer to the client as agent_message_chunk updates, before the turn ends.";

/** Repeats that show without knowing what the model said. */
function repetitionIn(text: string, pieces: string[], fewestChunks: number): Flaw | undefined {
  // Each piece of a streamed secret reads the same in a saved trace.
  const chunks = pieces.filter((chunk) => chunk !== REDACTED);
  const last = chunks.at(-1) ?? "";
  if (chunks.length < fewestChunks || last.length < 16) return undefined;
  const grows = (chunk: string, index: number): boolean =>
    index === 0 || (chunk.startsWith(chunks[index - 1] ?? "") && chunk !== chunks[index - 1]);
  if (chunks.every(grows)) return ["cumulative", "Each chunk repeats all the text before it."];
  return text === last + last ? ["twice", "The text was streamed, then sent again whole."] : undefined;
}

/** In a saved trace, a secret need not be gone from the model's text and from the chunks alike. */
const squeezedParts = (said: string): string[] => legibleParts(said).map(squeezed).filter(Boolean);

function timesIn(text: string, said: string): number {
  const parts = squeezedParts(said);
  return parts.length === 0 ? 1 : Math.min(...parts.map((part) => squeezed(text).split(part).length - 1));
}

/** Sets the client's text against what the model said in each round. */
function differenceFrom(rounds: string[], text: string, chunks: string[]): Flaw | undefined {
  const whole = rounds.join("");
  const lost = rounds.find((said) => timesIn(text, said) === 0);
  // With its first or last piece doubled, the whole is still in the text just once.
  const doubled = chunks.filter(
    (chunk, index) => chunk === chunks[index - 1] && squeezed(chunk).length >= TELLING && timesIn(whole, chunk) > 0,
  );
  const repeated = [...rounds, ...doubled].find((said) => timesIn(text, said) > timesIn(whole, said));
  const comparison = `The model said ${show(lost ?? whole)}${rounds.length > 1 && lost ? ` in round ${rounds.indexOf(lost) + 1} of ${rounds.length}` : ""}, and the client got ${show(text, 200)}.`;
  if (lost !== undefined)
    return text.includes("\ufffd")
      ? ["split-character", `A character that was split across packets became U+FFFD. ${comparison}`]
      : ["lost", comparison];
  if (repeated !== undefined)
    return ["twice", `The model's text ${show(repeated, 60)} came ${timesIn(text, repeated)} times.`];
  let position = 0;
  for (const part of rounds.flatMap(squeezedParts)) {
    position = squeezed(text).indexOf(part, position);
    if (position < 0) return ["order", `The text came in another order. ${comparison}`];
  }
  return undefined;
}

/** An agent may put words of its own between two rounds, so each is compared by itself. */
function damageTo(rounds: string[], text: string): Damage | undefined {
  const damages = rounds.flatMap((said) => damageIn(said, text) ?? []);
  return damages.find(({ kind }) => kind !== "line-ends") ?? damages[0];
}

/** What the model said in each round, if it did nothing but call tools and then answer. */
function saidIn({ modelCalls }: Turn): string[] {
  const isPlain = modelCalls.every(
    ({ serves, hungUp }, index) => !hungUp && serves === (index === modelCalls.length - 1 ? "text" : "tools"),
  );
  return isPlain ? modelCalls.flatMap(({ text }) => text || []) : [];
}

export default defineRule({
  id: "turn/text-intact",
  severity: "warning",
  summary: "The model's text arrives whole, once and in order",
  harm: "The user reads an answer with parts missing, doubled or garbled.",
  rank: "misleading",
  fix: "Send each new piece of text once, and decode the model's stream with a decoder that keeps its state between packets.",
  source: spec("prompt-turn"),
  unexercised: "no turn that ended well had an answer of the scripted model to compare with",
  create({ report, pass }) {
    /** Each turn's first chunks since its last whole message. */
    const firstChunks = new Map<Turn, string[]>();
    return {
      update({ turn, kind, body }) {
        if (!turn || turn.textCut) return;
        if (kind === "agent_message" && body.content !== undefined) firstChunks.delete(turn);
        const [chunks = [], text] = [firstChunks.get(turn), kind === "agent_message_chunk" && textIn(body)];
        if (text && chunks.length < CHUNKS_KEPT) firstChunks.set(turn, [...chunks, text]);
      },
      turn(turn) {
        // A load replays text into the running turn.
        if (!succeeded(turn) || turn.textCut || wasSentDuring(turn, "session/load")) return;
        const [call] = turn.modelCalls;
        const rounds = saidIn(turn);
        const [said, chunks = []] = [rounds.length > 0, firstChunks.get(turn)];
        const flaw =
          (rounds.length > 1 ? undefined : repetitionIn(turn.text, chunks, said ? 2 : 3)) ??
          differenceFrom(rounds, turn.text, chunks);
        // A word of the agent's own on a changed setting may fall into the middle of the answer.
        if (flaw?.[0] === "lost" && SETTING_METHODS.some((method) => wasSentDuring(turn, method))) return;
        const damage = !flaw || flaw[0] === "lost" ? damageTo(rounds, turn.text) : undefined;
        // A round that is missing may begin as another does.
        const isExplained =
          damage && (damage.kind !== "cut" || rounds.length === 1) && !(flaw && damage.kind === "line-ends");
        if (isExplained && (flaw || !SETTING_METHODS.some((method) => wasSentDuring(turn, method))))
          report({
            ...damaged("The model's text reached the client", damage),
            // Baselines know a loss of more than white space by this subject alone.
            ...(flaw ? { subject: "lost", symptom: undefined } : { subject: "white-space" }),
            situation: situationOf(turn, turn.endedAt),
            evidence: [call?.at, turn.firstOutputAt, turn.endedAt],
            cause: outputOf(turn),
          });
        else if (flaw)
          report({
            subject: flaw[0],
            situation: situationOf(turn, turn.endedAt),
            message: flaw[1],
            fix: turn.text === "" ? NOTHING_SHOWN_FIX : undefined,
            evidence: [call?.at, turn.firstOutputAt, turn.endedAt],
            cause: outputOf(turn),
          });
        else if (said) pass(situationOf(turn, turn.endedAt));
      },
    };
  },
});
