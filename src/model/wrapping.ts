// Finds a text of ours in one of the agent's, which may have escaped, quoted or indented it.
import { squeezed } from "../support/text.js";

const JSON_ESCAPE = /\\+(?:u([\da-fA-F]{4})|[nrt])?/g;
const XML_ESCAPE = /&(?:amp;|#38;|#x26;)*(?:#x([\da-f]{1,5});|#(\d{1,6});|(lt|gt|quot|apos);)?/gi;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", quot: '"', apos: "'" };

const characterOf = (digits: string, radix: number): string => String.fromCodePoint(Number.parseInt(digits, radix));

/** A form that is the same however often a text was escaped, with no white space or signs of a block quotation. */
function unwrapped(text: string): string {
  const unescaped = text
    .replace(JSON_ESCAPE, (_, unit) => (unit ? characterOf(unit, 16) : ""))
    .replace(XML_ESCAPE, (_, hex, decimal, name) =>
      hex || decimal ? characterOf(hex ?? decimal, hex ? 16 : 10) : (ENTITIES[name] ?? "&"),
    );
  return squeezed(unescaped).replaceAll(">", "");
}

function charactersAfter(whole: string, piece: string): number | undefined {
  return whole.includes(piece) ? whole.length - whole.lastIndexOf(piece) - piece.length : undefined;
}

/** Says how many characters follow the last copy of a text of ours in the agent's, or nothing if there is none. */
export function searchIn(text: string): (ours: string) => number | undefined {
  let plain: string | undefined;
  return (ours) => {
    const exact = charactersAfter(text, ours);
    if (exact !== undefined) return exact;
    plain ??= unwrapped(text);
    const piece = unwrapped(ours);
    return piece ? charactersAfter(plain, piece) : undefined;
  };
}

/** What is left of an agent's text, in the form that `searchIn` compares, once these texts of ours are taken out. */
export const without = (text: string, ours: string[]): string =>
  ours
    .map(unwrapped)
    .filter(Boolean)
    .reduce((rest, piece) => rest.replaceAll(piece, "\0"), unwrapped(text));
