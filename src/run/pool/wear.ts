// What a used process has been through, which decides who may get it next.

/**
 * A `changed` one has had MCP servers, or other settings, of which only one that makes it ask permission may be left.
 * A `spent` one still reads its input, but its turns may go otherwise than a new one's.
 */
const WEARS = ["clean", "changed", "spent"] as const;

export type Wear = (typeof WEARS)[number];

export const isWithin = (wear: Wear, most: Wear): boolean => WEARS.indexOf(wear) <= WEARS.indexOf(most);

export const worstOf = (...wears: (Wear | undefined)[]): Wear =>
  WEARS.findLast((wear) => wears.includes(wear)) ?? "clean";
