// A YAML file as people save it.
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  YAMLParseError,
} from "yaml";
import { reasonOf, UsageError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { show } from "./text.js";

export interface Parsed {
  content: unknown;
  /** Of the key or item at a path, if the file has it there. */
  lineOf(path: (string | number)[]): number | undefined;
}

const adviceOn = (noun: string): Record<string, string> => ({
  MULTIPLE_DOCS: `a second document starts here; keep one ${noun} in each file`,
  TAB_AS_INDENT: "YAML does not allow a tab as indentation; use spaces",
  BAD_DQ_ESCAPE: "in double quotes, a backslash starts an escape. Put a pattern or a path in single quotes",
  BLOCK_AS_IMPLICIT_KEY: 'a key stands inside a value. Check the indentation, and put text that holds ": " in quotes',
});

function hintOn(message: string): string {
  if (/^Flow .* end with/.test(message)) return " Look for an open { or [ on the lines above.";
  return message.startsWith("Unexpected scalar") ? " Text that starts with { or [ needs quotes." : "";
}

/** Characters that look right in an editor, and that YAML does not take for what they seem. */
const LOOKALIKES: [RegExp, string][] = [
  [/\r(?!\n)/, "its lines end in CR alone; save it with LF or CRLF"],
  [/^[ -]*(\w+:?)?\u00a0/m, "there is a no-break space, as from a web page; use an ordinary one"],
  [/^```/m, "a Markdown fence is no part of YAML; remove it"],
];

/** The likely cause of a mistake, if the text has one of those. */
export function lookalikeIn(text: string, path: string): UsageError | undefined {
  const [pattern, advice] = LOOKALIKES.find(([sign]) => sign.test(text)) ?? [];
  return pattern && new UsageError(`${path}:${text.slice(0, text.search(pattern)).split("\n").length}: ${advice}.`);
}

/** A repeated key, or too many aliases. The library's own check compares each key with all those before it. */
function excessIn(document: Document): YAMLParseError | undefined {
  let error: YAMLParseError | undefined;
  let aliases = 0;
  const refuse = ({ range }: Node, problem: string): void => {
    error ??= new YAMLParseError([range?.[0] ?? 0, range?.[1] ?? 0], "RESOURCE_EXHAUSTION", problem);
  };
  visit(document, {
    Alias(_, alias) {
      if (++aliases > LIMITS.scenarioAliases)
        refuse(alias, `the file has more than the limit of ${LIMITS.scenarioAliases} aliases`);
    },
    Map(_, { items }) {
      const names = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (names.has(key.value)) refuse(key, `the key ${show(key.value)} is given twice. Keep one, or merge them`);
        names.add(key.value);
      }
    },
  });
  return error;
}

/** `noun` says what the file holds. Any mistake in it is a usage error that names its line. */
export function parseYaml(text: string, path: string, noun: string): Parsed {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const error = document.errors[0] ?? excessIn(document) ?? document.warnings[0];
  if (error) {
    const { line, col } = lineCounter.linePos(error.pos[0]);
    throw (
      lookalikeIn(text, path) ??
      new UsageError(`${path}:${line}:${col}: ${adviceOn(noun)[error.code] ?? error.message}.${hintOn(error.message)}`)
    );
  }
  const lineOf = (place: (string | number)[]): number | undefined => {
    const parent = document.getIn(place.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(place.at(-1)))?.key
      : document.getIn(place, true);
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
  };
  try {
    // The round trip refuses an alias that holds itself.
    return { content: JSON.parse(JSON.stringify(document.toJS())), lineOf };
  } catch (problem) {
    // The library does not say which, so the last is named.
    let start = 0;
    visit(document, {
      Alias(_, { range }) {
        start = range?.[0] ?? 0;
      },
    });
    const { line } = lineCounter.linePos(start);
    throw new UsageError(
      `${path}:${line}: an alias cannot be resolved, here or above: ${reasonOf(problem).split("\n")[0]}.`,
    );
  }
}
