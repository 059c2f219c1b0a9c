// Changes of files, for a tool that takes `*** Begin Patch`. The format has whole lines only.

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
const prefixed = (sign: string, text: string): string[] => linesOf(text).map((line) => sign + line);
const patchOf = (lines: string[]): string => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

const update = (path: string, from: string, to: string): string =>
  patchOf([`*** Update File: ${path}`, "@@", ...prefixed("-", from), ...prefixed("+", to)]);

/** `was` is the file's text, if there is such a file. */
export function patchToWrite(path: string, content: string, was: string | undefined): string {
  return was === undefined ? patchOf([`*** Add File: ${path}`, ...prefixed("+", content)]) : update(path, was, content);
}

export function patchToEdit(path: string, oldText: string, newText: string, was = ""): string {
  const start = was.indexOf(oldText);
  if (start < 0) return update(path, oldText, newText);
  const before = was.slice(0, start).split("\n").at(-1) ?? "";
  const after = oldText.endsWith("\n") ? "" : (/^[^\n]*/.exec(was.slice(start + oldText.length))?.[0] ?? "");
  return update(path, before + oldText + after, before + newText + after);
}
