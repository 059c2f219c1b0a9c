import type { Violation } from "../judge/engine/rule.js";
import { legiblePart } from "../session/turn-facts.js";
import { type Damage, type Fate, fateOf, isDamage, wordsFor } from "../support/damage.js";
import { REDACTED } from "../trace/events.js";

const fateOnDisplay = (text: string, copy: string): Fate => fateOf(text, copy, { isForDisplay: true });

/** The damage to a text of which the trace has both sides. A secret need not have been removed from both alike. */
export function damageIn(text: string, copy: string, compare = fateOnDisplay): Damage | undefined {
  const fate = compare(legiblePart(text), copy);
  if (!isDamage(fate)) return undefined;
  return copy.includes(REDACTED) && /^(cut|added)$/.test(fate.kind) ? undefined : fate;
}

/** `arrival` begins the message, as in "The prompt reached the model". An author may well mean to convert line ends. */
export function damaged(arrival: string, damage: Damage): Pick<Violation, "symptom" | "severity" | "message" | "fix"> {
  const { how, fix } = wordsFor(damage);
  return {
    symptom: damage.kind,
    severity: damage.kind === "line-ends" ? "note" : undefined,
    message: `${arrival} ${how}`,
    fix,
  };
}
