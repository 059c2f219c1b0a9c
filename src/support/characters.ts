/** Longer than any emoji. A pile of accents that goes on further is cut. */
const REACH = 32;
/** No code below this joins the one before it. */
const FIRST_JOINING = 0x300;

let segmenter: Intl.Segmenter | undefined;

/** The bounds of the character, as a reader sees it, that a cut at `index` would split. Both are `index` if it splits none. */
export function characterAround(text: string, index: number): { start: number; end: number } {
  if (!(text.charCodeAt(index) >= FIRST_JOINING)) return { start: index, end: index };
  segmenter ??= new Intl.Segmenter();
  // Flags are pairs of letters, so only all that comes before says where one starts.
  const found = segmenter.segment(text.slice(0, index + REACH)).containing(index);
  if (!found || found.index === index || found.index < index - REACH) return { start: index, end: index };
  return { start: found.index, end: found.index + found.segment.length };
}
