// Undoes what an agent may do to a text without losing any of it.

const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|U(000[\da-fA-F]{5})|([nrtbf"'\\/]))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const ENTITY = /&(?:#x([\da-f]{1,5})|#(\d{1,6})|(lt|gt|amp|quot|apos));/gi;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
/** Such as `12→`, `L12:`, `00012|` or `12#a3:`. A space after it may be the tool's or the line's. */
const LINE_NUMBER = String.raw`^ {0,9}L?\d{1,9}(?:[#:][\dA-Za-z]{2,4}(?=[:|→]))?(?:[\t→]| ?[:|│]| )`;
const LINE_NUMBERS = ["", " ?"].map((space) => new RegExp(LINE_NUMBER + space, "gm"));

/** As JSON and most languages write a string. */
const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, unit, byte, point, sign) =>
    sign ? (ESCAPED[sign] ?? sign) : String.fromCodePoint(Number.parseInt(unit ?? byte ?? point, 16)),
  );

const withoutEntities = (text: string): string =>
  text.replace(ENTITY, (whole, hex, decimal, name) =>
    name ? (ENTITIES[name] ?? whole) : String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number(decimal)),
  );

/** As a URL holds a text. */
function withoutPercents(text: string): string {
  try {
    return text.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  } catch {
    return text;
  }
}

/** Takes from every line the indentation or the signs of quotation that stand before `firstLine`. */
function withoutMargin(text: string, firstLine: string): string {
  const lines = text.split("\n");
  const line = lines.find((candidate) => candidate.includes(firstLine)) ?? "";
  const margin = line.slice(0, line.indexOf(firstLine));
  if (!/^[ \t>]+$/.test(margin)) return text;
  const bare = (one: string): string => (one.trimEnd() === margin.trimEnd() ? one.slice(one.trimEnd().length) : one);
  return lines.map((one) => (one.startsWith(margin) ? one.slice(margin.length) : bare(one))).join("\n");
}

/** The copy as it is, and then each thing that it may stand for, if it holds `sent`. */
export function readingsOf(copy: string, sent: string): string[] {
  const firstLine = /^[^\r\n]{0,40}/.exec(sent)?.[0] ?? "";
  const once = unescaped(copy);
  const decoded = new Set([...new Set([copy, once, unescaped(once)])].flatMap((text) => [text, withoutEntities(text)]));
  const laidOut = [...decoded.add(withoutPercents(copy))].flatMap((text) => [
    text,
    withoutMargin(text, firstLine),
    ...LINE_NUMBERS.map((number) => text.replace(number, "")),
  ]);
  return [...new Set(laidOut)];
}
