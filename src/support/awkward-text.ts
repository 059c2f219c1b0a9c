// Text that careless code damages. No agent should act on it: it has no `@name`, `$VAR`, command or word about a failure.

/** For one line. `$&` means something to JavaScript's `replace`, and `\1` to Python's `sub`. */
export const AWKWARD_LINE = `It's $& or \\1 in "Köln", 你好 👋, if a<b && <i>c</i> is C:\\new`;

/** The model sends the space before a digit as a piece by itself. */
export const AWKWARD_LINES = `# Notes, part 2\n\n- ${AWKWARD_LINE}\n    indented  twice\r\n\ttabbed, *starred*\n\n\nThat is all.`;

/** 50 kB with no stretch that repeats, which an agent may take for a model in a loop. */
export function longText(): string {
  const words = ["apple", "birch", "cedar", "daisy", "elder", "fäden", "grape", "hazel", "ivory", "juniper"];
  return Array.from({ length: 500 }, (_, row) => words.map((word) => `${word}-${row}`).join(",")).join("\n");
}
