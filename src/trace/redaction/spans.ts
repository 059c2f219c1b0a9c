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

/** What is left of spans outside `holes`, which are in order. */
export function without(spans: Span[], holes: Span[]): Span[] {
  const left: Span[] = [];
  let next = 0;
  for (let [start, end] of merged(spans)) {
    for (let hole = holes[next]; hole && hole[0] < end; hole = holes[++next]) {
      if (hole[0] > start) left.push([start, hole[0]]);
      start = Math.max(start, hole[1]);
      if (hole[1] > end) break;
    }
    if (start < end) left.push([start, end]);
  }
  return left;
}
