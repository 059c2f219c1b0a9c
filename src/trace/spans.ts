/** A stretch of a text. `end` is just past it. */
export type Span = [start: number, end: number];

/** In order, with those that overlap made one. */
export function merged(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = all.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else all.push([start, end]);
  }
  return all;
}

export const textsAt = (text: string, spans: Span[]): string[] => spans.map((span) => text.slice(...span));

export function replaceSpans(text: string, spans: Span[], standIn: (part: string, start: number) => string): string {
  let [result, done] = ["", 0];
  for (const [start, end] of merged(spans)) {
    result += text.slice(done, start) + standIn(text.slice(start, end), start);
    done = end;
  }
  return result + text.slice(done);
}
