import { closeSync, openSync, readSync } from "node:fs";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { reasonOf, UsageError } from "./errors.js";
import { LIMITS, showBytes } from "./limits.js";

/** A JSON file as people write it: with comments, trailing commas, a BOM or CRLF. */
export interface SettingsFile {
  text: string;
  tree: Node | undefined;
  syntaxError?: { line: number; column: number; message: string };
  lineOf(node: Node): number;
}

/** A pipe or a device has no size to ask for. */
function readUpTo(path: string, mostBytes: number): Buffer {
  const bytes = Buffer.allocUnsafe(mostBytes + 1);
  const descriptor = openSync(path, "r");
  try {
    for (let size = 0; size <= mostBytes; ) {
      const read = readSync(descriptor, bytes, size, bytes.length - size, null);
      if (read === 0) return bytes.subarray(0, size);
      size += read;
    }
    throw new Error(`it is larger than the limit of ${showBytes(mostBytes)}`);
  } finally {
    closeSync(descriptor);
  }
}

export const readSettingsFile = (path: string, noun: string): SettingsFile =>
  readText(path, noun, LIMITS.settingsFileBytes, parseSettings);

export function readText<Parsed>(
  path: string,
  noun: string,
  mostBytes: number,
  parse: (text: string) => Parsed,
): Parsed {
  try {
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(readUpTo(path, mostBytes)));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    let why = reasonOf(error);
    if (error instanceof TypeError) why = "it is not UTF-8 text; save it as UTF-8";
    if (error instanceof RangeError) why = "it is nested too deeply";
    throw new UsageError(`Cannot read the ${noun} ${path}: ${why}.`);
  }
}

/** The file's value. A syntax error is a usage error. */
export function contentOf({ tree, syntaxError }: SettingsFile, path: string): unknown {
  if (syntaxError) throw new UsageError(`${path}:${syntaxError.line}:${syntaxError.column}: ${syntaxError.message}.`);
  const plain = (node: Node): unknown => {
    const children = node.children ?? [];
    if (node.type === "array") return children.map(plain);
    if (node.type !== "object") return node.value;
    const entries = children.map((property) => property.children?.map(plain) as [string, unknown]);
    const object = Object.fromEntries(entries);
    const repeated = entries.find(([key, value]) => object[key] !== value);
    if (repeated)
      throw new UsageError(`${path}: the key ${JSON.stringify(repeated[0])} is given twice. Keep one, or merge them.`);
    return object;
  };
  return tree && plain(tree);
}

export function parseSettings(text: string): SettingsFile {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  const lineAt = (offset: number): number => {
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
  const [first] = errors;
  const syntaxError = first && {
    line: lineAt(first.offset),
    column: first.offset - (lineStarts[lineAt(first.offset) - 1] ?? 0) + 1,
    message:
      text.trim() === ""
        ? "the file is empty"
        : printParseErrorCode(first.error)
            .replace(/\B[A-Z]/g, " $&")
            .toLowerCase(),
  };
  return { text, tree, syntaxError, lineOf: (node) => lineAt(node.offset) };
}
