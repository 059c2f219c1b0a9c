// Reads the text of a `git_patch`.

export interface Hunk {
  oldText: string;
  newText: string;
}

/** The paths in the patch's `---` and `+++` lines, and the text on each side of its hunks. */
export function readPatch(text: string): { paths: string[]; hunks: Hunk[] } {
  const [paths, hunks]: [string[], Hunk[]] = [[], []];
  let hunk: Hunk | undefined;
  for (const line of text.split(/\r?\n/)) {
    if (line.startsWith("diff --git ")) hunk = undefined;
    else if (line.startsWith("@@")) {
      hunk = { oldText: "", newText: "" };
      hunks.push(hunk);
    } else if (hunk) {
      if (/^[- ]/.test(line)) hunk.oldText += `${line.slice(1)}\n`;
      if (/^[+ ]/.test(line)) hunk.newText += `${line.slice(1)}\n`;
    } else if (/^(---|\+\+\+) /.test(line)) paths.push(line.slice(4).split("\t")[0] ?? "");
  }
  return { paths: paths.filter((path) => path !== "/dev/null"), hunks };
}
