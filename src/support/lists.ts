export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.get(key)?.push(item) === undefined) groups.set(key, [item]);
  }
  return groups;
}

/** Gives each new item the next number. */
export class Numbering<Item> {
  private readonly numbers = new Map<Item, number>();

  get items(): Item[] {
    return [...this.numbers.keys()];
  }

  of(item: Item): number {
    if (!this.numbers.has(item)) this.numbers.set(item, this.numbers.size);
    return this.numbers.get(item) as number;
  }
}

export const sumOf = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);
