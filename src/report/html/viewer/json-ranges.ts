import { type Node, parseTree } from "jsonc-parser";
import { stepsOf } from "../../../support/json.js";
import type { Range } from "./data.js";

/** Where in a JSON text these pointers lead, each with its key. Those that lead nowhere are left out. */
export function rangesOf(json: string, pointers: string[]): Range[] {
  const root = pointers.length > 0 ? parseTree(json) : undefined;
  return pointers.flatMap((pointer): Range[] => {
    const value = stepsOf(pointer).reduce(childOf, root);
    const node = value?.parent?.type === "property" ? value.parent : value;
    return node && node !== root ? [[node.offset, node.offset + node.length]] : [];
  });
}

/** Of two members with one key the last counts, as it did when the message was judged. */
function childOf(parent: Node | undefined, step: string): Node | undefined {
  if (parent?.type === "array") return parent.children?.[Number(step)];
  return parent?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
}
