// The library edits a file once for each item, which is quadratic, and takes the comments around an item away with it.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

interface Edit {
  from: number;
  to: number;
  content: string;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const insertion = (at: number, content: string): Edit => ({ from: at, to: at, content });
const inOneLine = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(inOneLine).join(", ")}]` : JSON.stringify(value);
const fieldOf = ([key, value]: [string, unknown]): string => `${JSON.stringify(key)}: ${inOneLine(value)}`;

/**
 * Edits the list of objects under `key` in one pass, and leaves comments and layout as they are.
 * `changes` has, for each item, nothing, "remove", or fields to set.
 */
export function editList(
  text: string,
  key: string,
  changes: (object | "remove" | undefined)[],
  added: object[],
): string {
  const list = findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true }) as Node, [key]) as Node;
  const items = list.children ?? [];
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lineAt = (depth: number): string => newline + indent.repeat(depth);
  const breakBefore = (offset: number): string =>
    /(\r\n?|\n)[ \t]*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0] ?? "";
  const scanner = createScanner(text, true);
  const commaAfter = (item: Node): Edit[] => {
    scanner.setPosition(endOf(item));
    scanner.scan();
    const at = scanner.getTokenOffset();
    return text[at] === "," ? [{ from: at, to: at + 1, content: "" }] : [];
  };
  const setting = (item: Node, fields: object): Edit[] => {
    const last = item.children?.at(-1) as Node;
    return Object.entries(fields).flatMap(([name, value]) => {
      const old = findNodeAtLocation(item, [name]);
      if (!old) return insertion(endOf(last), `,${breakBefore(last.offset) || " "}${fieldOf([name, value])}`);
      return old.value === value ? [] : { from: old.offset, to: endOf(old), content: inOneLine(value) };
    });
  };

  const edits = items.flatMap((item, index): Edit[] => {
    const change = changes[index];
    if (change !== "remove") return change ? setting(item, change) : [];
    const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(endOf(item), endOf(item) + 100));
    return [
      { from: item.offset - (endsLine ? breakBefore(item.offset).length : 0), to: endOf(item), content: "" },
      ...commaAfter(item),
    ];
  });
  const lastKept = items.findLast((_, index) => changes[index] !== "remove");
  if (added.length > 0) {
    if (lastKept && commaAfter(lastKept).length === 0) edits.push(insertion(endOf(lastKept), ","));
    const closing = breakBefore(endOf(list) - 1);
    const objects = added.map(
      (item) => `${lineAt(2)}{${Object.entries(item).map((field) => lineAt(3) + fieldOf(field))}${lineAt(2)}}`,
    );
    edits.push(insertion(endOf(list) - 1 - closing.length, objects.join(",") + (closing ? "" : lineAt(1))));
  } else if (lastKept && lastKept !== items.at(-1)) edits.push(...commaAfter(lastKept));

  let done = 0;
  const pieces = edits
    .sort((a, b) => a.from - b.from || a.to - b.to)
    .map(({ from, to, content }) => {
      const piece = text.slice(done, from) + content;
      done = to;
      return piece;
    });
  return pieces.join("") + text.slice(done);
}
