// Which of the agent's tools is which.

import type { JsonObject } from "../../support/json.js";
import { oncePer } from "../../support/memo.js";
import type { OfferedTool } from "../request.js";
import { entrySchemaOf, slotLike, verbArgumentOf } from "./arguments.js";
import { toolsBehind } from "./code-tools.js";
import { inlineRefs } from "./inline-refs.js";
import { propertiesOf, requiredIn, typeOf } from "./sample-value.js";

export type ToolKind = "shell" | "read" | "write" | "edit" | "plan" | "search" | "delegate";

/** Overrides the guess at which tool is which, and adds arguments to its calls. */
export type ToolOverrides = Partial<Record<ToolKind, { name?: string; arguments?: JsonObject }>>;

const COMMAND = /^(command|cmd|commands|cmds|command_?line|script)$/i;
const PATH = /^((file_?|absolute_?|relative_?)?paths?|files?|file_?name|target_?file)$/i;
const CONTENT = /^((file_?)?contents?|text|file_?text|data|body)$/i;
const OLD_TEXT = /^(old(_?(str|string|text|content))?|search|find|before)$/i;
const NEW_TEXT = /^(new(_?(str|string|text|content))?|replace(ment)?|after)$/i;
const ENTRIES = /^(todos|plan|steps|entries|tasks|items)$/i;
const EDITOR = /edit|^files?(_?(tool|system|ops?))?$/i;

export const PATCH = /^(input|patch|patch_?text|diff)$/i;

interface Signs {
  /** Best first. */
  names: RegExp[];
  /** The arguments that such a tool must have, and what to call those where it has no schema. */
  needs: RegExp[];
  usual: string[];
  /** How a tool that does several things is told to do this one. */
  verbs: RegExp;
}

export const SIGNS: Record<ToolKind, Signs> = {
  shell: {
    names: [/^(bash|shell|sh|terminal|exec)$/i, /(bash|shell|commands?|cmd|terminal)$/i, /^(run|exec|shell|bash)/i],
    needs: [COMMAND],
    usual: ["command"],
    verbs: /^(run|exec|execute|start)$/i,
  },
  read: {
    names: [/^(read|view)(_?(text_?)?files?)?$/i, /(read|view)_?file|file_?read|(^|_)read$/i, EDITOR],
    needs: [PATH],
    usual: ["path"],
    verbs: /^(read|view)$/i,
  },
  write: {
    names: [/^write(_?(to_?|text_?)?file)?$/i, /write|create_?file|save_?file/i, EDITOR],
    needs: [PATH, CONTENT],
    usual: ["path", "content"],
    verbs: /^(write|create)$/i,
  },
  edit: {
    names: [/^(edit|replace)(_?file)?$/i, /edit|replace|patch/i, EDITOR],
    needs: [PATH, OLD_TEXT, NEW_TEXT],
    usual: ["path", "old_string", "new_string"],
    verbs: /^((str_?)?replace|edit)$/i,
  },
  plan: {
    names: [/todo|plan/i, /task|checklist/i],
    needs: [ENTRIES],
    usual: ["plan"],
    verbs: /^(write|set|replace|create|update)$/i,
  },
  search: { names: [/tool.?search|search.?tools?/i], needs: [/^query$/i], usual: ["query"], verbs: /^search$/i },
  delegate: {
    names: [/^(agent|task|delegate)$/i, /(spawn|invoke|run|start|launch|call)_?agent$|delegate|sub_?agents?$/i],
    needs: [/^(prompt|task|message|instructions?|goal|objective)$/i],
    usual: ["prompt"],
    verbs: /^(spawn|run|start|create|delegate)$/i,
  },
};

const texts = (...names: string[]): JsonObject => Object.fromEntries(names.map((name) => [name, { type: "string" }]));

/** Tools that a provider defines and the agent runs. A request names their type, and gives no schema. */
const IMPLIED: [RegExp, JsonObject][] = [
  [/^bash_\d/, { properties: texts("command"), required: ["command"] }],
  [
    /^text_editor_\d/,
    {
      properties: {
        command: { enum: ["view", "create", "str_replace"] },
        ...texts("path", "file_text", "old_str", "new_str"),
      },
      required: ["command", "path"],
    },
  ],
];

const withSchema = oncePer((tool: OfferedTool): OfferedTool => {
  const implied = IMPLIED.find(([type]) => type.test(String(tool.form?.type)))?.[1];
  return { ...tool, parameters: inlineRefs(tool.parameters ?? implied) };
});

/** A tool that takes a whole patch, file names and all, in the format that opens with `*** Begin Patch`. */
export function takesPatch({ name, description = "", parameters, form }: OfferedTool): boolean {
  const takesText = form?.type === "custom" || (slotLike(parameters, PATCH) && !slotLike(parameters, PATH));
  return Boolean(takesText) && (/apply_?patch$/i.test(name) || description.includes("*** Begin Patch"));
}

export const hasArgumentsOf = (kind: ToolKind, { parameters }: OfferedTool): boolean =>
  SIGNS[kind].needs.every((need) => slotLike(parameters, need));

/** An edit tool that says that it creates files, and can be called with no text to replace. */
export function makesFiles(tool: OfferedTool): boolean {
  const { parameters, description = "" } = tool;
  const old = slotLike(parameters, OLD_TEXT);
  const isOptional = old !== undefined && !old.field && !requiredIn(parameters).includes(old.name);
  return isOptional && !verbArgumentOf(parameters) && hasArgumentsOf("edit", tool) && /\bcreat/i.test(description);
}

function fits(kind: ToolKind, tool: OfferedTool, byName: RegExp): boolean {
  const { name, parameters } = tool;
  const verbs = verbArgumentOf(parameters)?.verbs;
  // An editor reads and writes only if it says so.
  const doesIt = verbs ? verbs.some((verb) => SIGNS[kind].verbs.test(verb)) : byName !== EDITOR;
  if (!doesIt || !hasArgumentsOf(kind, tool)) return false;
  if (kind !== "plan") return true;
  const entries = propertiesOf(parameters)[slotLike(parameters, ENTRIES)?.name ?? ""];
  // Tasks with no status may be work for subagents.
  return typeOf(entries) === "array" && (/todo|plan/i.test(name) || "status" in propertiesOf(entrySchemaOf(entries)));
}

/** The tools, and after them the functions that are called through one that runs code. */
export const callableAmong = (offered: OfferedTool[]): OfferedTool[] => [...offered, ...offered.flatMap(toolsBehind)];

export function findTool(kind: ToolKind, offered: OfferedTool[], overrides: ToolOverrides): OfferedTool | undefined {
  const chosen = overrides[kind]?.name;
  const callable = callableAmong(offered);
  const named = (isWanted: (name: string) => boolean): OfferedTool[] =>
    callable.filter((tool) => isWanted(tool.name) && (chosen || toolsBehind(tool).length === 0)).map(withSchema);
  if (chosen) return named((name) => name === chosen)[0];
  for (const pattern of SIGNS[kind].names) {
    const tool = named((name) => pattern.test(name)).find((candidate) => fits(kind, candidate, pattern));
    if (tool) return tool;
  }
  if (kind !== "write" && kind !== "edit") return undefined;
  const patcher = named((name) => /patch/i.test(name)).find(takesPatch);
  return patcher ?? (kind === "write" ? named((name) => EDITOR.test(name)).find(makesFiles) : undefined);
}

export function kindsAmong(offered: OfferedTool[], overrides: ToolOverrides): ToolKind[] {
  return (Object.keys(SIGNS) as ToolKind[]).filter((kind) => findTool(kind, offered, overrides));
}

/** The tool of this name, or else one that has it after a prefix, with hyphens or underscores. */
export function toolNamed(name: string, offered: OfferedTool[]): OfferedTool | undefined {
  const plain = (text: string): string => text.replace(/\W/g, "_");
  const tools = callableAmong(offered);
  return (
    tools.find((tool) => tool.name === name) ?? tools.find((tool) => `_${plain(tool.name)}`.endsWith(`_${plain(name)}`))
  );
}
