// Which of the agent's tools is which.

import type { JsonObject } from "../../support/json.js";
import { inlineRefs } from "./inline-refs.js";
import type { OfferedTool } from "./request.js";
import { propertiesOf, typeOf } from "./sample-value.js";

export type ToolKind = "shell" | "read" | "write" | "edit" | "plan" | "search";

/** Overrides the guess at which tool is which, and adds arguments to its calls. */
export type ToolOverrides = Partial<Record<ToolKind, { name?: string; arguments?: JsonObject }>>;

const COMMAND = /^(command|cmd|commands|command_?line|script)$/i;
const PATH = /^(file_?path|path|file|file_?name|target_?file|absolute_?path)$/i;
const CONTENT = /^(contents?|text|file_?text|data|body)$/i;
const OLD_TEXT = /^(old(_?(str|string|text|content))?|search|find|before)$/i;
const NEW_TEXT = /^(new(_?(str|string|text|content))?|replace(ment)?|after)$/i;
const ENTRIES = /^(todos|plan|steps|entries|tasks|items)$/i;

/** Names, best first; the arguments that such a tool must have; and what to call those where it has no schema. */
export const SIGNS: Record<ToolKind, { names: RegExp[]; needs: RegExp[]; usual: string[] }> = {
  shell: {
    names: [/^(bash|shell|sh|terminal|exec)$/i, /(bash|shell|command|cmd|terminal)$/i, /^(run|exec)/i],
    needs: [COMMAND],
    usual: ["command"],
  },
  read: { names: [/^(read|view)(_?(text_?)?file)?$/i, /read_?file/i], needs: [PATH], usual: ["path"] },
  write: {
    names: [/^write(_?(to_?|text_?)?file)?$/i, /write|create_?file|save_?file/i],
    needs: [PATH, CONTENT],
    usual: ["path", "content"],
  },
  edit: {
    names: [/^(edit|replace)(_?file)?$/i, /edit|replace|patch/i],
    needs: [PATH, OLD_TEXT, NEW_TEXT],
    usual: ["path", "old_string", "new_string"],
  },
  plan: { names: [/todo|plan/i], needs: [ENTRIES], usual: ["plan"] },
  search: { names: [/tool.?search|search.?tools?/i], needs: [/^query$/i], usual: ["query"] },
};

export const argumentLike = (tool: OfferedTool, pattern: RegExp): string | undefined =>
  Object.keys(propertiesOf(tool.parameters)).find((name) => pattern.test(name));

export function findTool(kind: ToolKind, offered: OfferedTool[], overrides: ToolOverrides): OfferedTool | undefined {
  const chosen = overrides[kind]?.name;
  const { names, needs } = SIGNS[kind];
  const named = chosen
    ? offered.filter(({ name }) => name === chosen)
    : names.flatMap((pattern) => offered.filter(({ name }) => pattern.test(name)));
  return named
    .map((tool) => ({ ...tool, parameters: inlineRefs(tool.parameters) }))
    .find(
      (tool) =>
        chosen ||
        (needs.every((need) => argumentLike(tool, need)) &&
          (kind !== "plan" || typeOf(propertiesOf(tool.parameters)[argumentLike(tool, ENTRIES) ?? ""]) === "array")),
    );
}

export function kindsAmong(offered: OfferedTool[], overrides: ToolOverrides): ToolKind[] {
  return (Object.keys(SIGNS) as ToolKind[]).filter((kind) => findTool(kind, offered, overrides));
}

/** The tool of this name, or else one that has it after a prefix, with hyphens or underscores. */
export function toolNamed(name: string, offered: OfferedTool[]): OfferedTool | undefined {
  const plain = (text: string): string => text.replace(/\W/g, "_");
  return (
    offered.find((tool) => tool.name === name) ??
    offered.find((tool) => `_${plain(tool.name)}`.endsWith(`_${plain(name)}`))
  );
}
