// The files of the workspace that a prompt or a call names: a test of it needs those that were there, and expects those that were written.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { parse, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isInside } from "../../client/services/files.js";
import { stringsIn } from "../../support/json.js";

export interface NamedFile {
  bytes: Buffer;
  changedAt: number;
}

const LARGEST_BYTES = 100_000;
const WORDS_TRIED = 200;

function fileAt(path: string, cwd: string): NamedFile | undefined {
  try {
    const { size, mtimeMs } = statSync(path);
    const isFit = size <= LARGEST_BYTES && isInside(cwd, path) && isInside(realpathSync(cwd), realpathSync(path));
    return isFit && statSync(path).isFile() ? { bytes: readFileSync(path), changedAt: Math.floor(mtimeMs) } : undefined;
  } catch {
    // Most words are no path.
    return undefined;
  }
}

/** Each text may be a path, or a command with paths among its words. */
export function filesNamedIn(value: unknown, cwd: string): [path: string, file: NamedFile][] {
  const words = stringsIn(value).flatMap((text) => [text, ...text.split(/[\s"'<>|;&=]+/, WORDS_TRIED)]);
  return [...new Set(words)].slice(0, WORDS_TRIED).flatMap((word) => {
    const [path, file] = [resolve(cwd, word), fileAt(resolve(cwd, word), cwd)];
    return file ? [[relative(cwd, path), file]] : [];
  });
}

const ENTRIES_SEEN = 5000;
const WRITTEN_EXPECTED = 10;

/** The files that were written since then, and whose names are in the value. Any other may be a log, or the person's own edit. */
export function filesWrittenFor(value: unknown, cwd: string, since: number): [path: string, file: NamedFile][] {
  const words = stringsIn(value).join("\n");
  const paths = globSync("**", {
    cwd,
    dot: true,
    deep: 4,
    followSymbolicLinks: false,
    ignore: ["**/{node_modules,.git,.venv}/**"],
  });
  return paths
    .slice(0, ENTRIES_SEEN)
    .filter((path) => words.includes(parse(path).name))
    .flatMap((path): [string, NamedFile][] => {
      const file = fileAt(resolve(cwd, path), cwd);
      return file && file.changedAt >= since ? [[path, file]] : [];
    })
    .slice(0, WRITTEN_EXPECTED);
}
