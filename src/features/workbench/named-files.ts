// The files of the workspace that a prompt or a call names, which a test of it will need too.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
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
