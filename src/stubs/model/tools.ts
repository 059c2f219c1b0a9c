import { dig, isObject, type JsonObject } from "../../support/json.js";
import type { OfferedTool } from "./dialect.js";
import { propertiesOf, sampleOf, typeOf } from "./sample-value.js";
import type { ModelStep } from "./script.js";

export type ToolKind = "shell" | "write" | "plan";

/** Overrides the guess at which tool is which, and adds arguments to its calls. */
export type ToolOverrides = Partial<Record<ToolKind, { name?: string; arguments?: JsonObject }>>;

const COMMAND = /^(command|cmd|commands|command_?line|script)$/i;
const PATH = /^(file_?path|path|file|file_?name|target_?file|absolute_?path)$/i;
const CONTENT = /^(contents?|text|file_?text|data|body)$/i;
const ENTRIES = /^(todos|plan|steps|entries|tasks|items)$/i;
const FOLDER = /^(cwd|workdir|dir|directory|working_?dir(ectory)?|cd)$/i;
const TIMEOUT = /timeout/i;

/** Names, best first; the arguments that such a tool must have; and what to call those where it has no schema. */
const SIGNS: Record<ToolKind, { names: RegExp[]; needs: RegExp[]; usual: string[] }> = {
  shell: {
    names: [/^(bash|shell|sh|terminal|exec)$/i, /(bash|shell|command|cmd|terminal)$/i, /^(run|exec)/i],
    needs: [COMMAND],
    usual: ["command"],
  },
  write: {
    names: [/^write(_?(to_?|text_?)?file)?$/i, /write|create_?file|save_?file/i],
    needs: [PATH, CONTENT],
    usual: ["path", "content"],
  },
  plan: { names: [/todo|plan/i], needs: [ENTRIES], usual: ["plan"] },
};

const argumentLike = (tool: OfferedTool, pattern: RegExp): string | undefined =>
  Object.keys(propertiesOf(tool.parameters)).find((name) => pattern.test(name));

export function findTool(kind: ToolKind, offered: OfferedTool[], overrides: ToolOverrides): OfferedTool | undefined {
  const chosen = overrides[kind]?.name;
  if (chosen) return offered.find(({ name }) => name === chosen);
  const { names, needs } = SIGNS[kind];
  const able = offered.filter(
    (tool) =>
      needs.every((need) => argumentLike(tool, need)) &&
      (kind !== "plan" || typeOf(propertiesOf(tool.parameters)[argumentLike(tool, ENTRIES) ?? ""]) === "array"),
  );
  return names.flatMap((pattern) => able.filter(({ name }) => pattern.test(name)))[0];
}

/** Some plan tools give their statuses and priorities only in prose. */
function planEntry(schema: unknown, text: string): unknown {
  const entry = sampleOf(schema, text);
  for (const [name, usual] of Object.entries({ status: "pending", priority: "medium" })) {
    if (isObject(entry) && entry[name] === text) entry[name] = usual;
  }
  return entry;
}

export interface PlannedCall {
  kind: ToolKind;
  name: string;
  input: JsonObject;
}

/** Turns a step into calls of the agent's own tools. A kind that the agent lacks is left out. */
export function callsFor(
  step: ModelStep,
  offered: OfferedTool[],
  overrides: ToolOverrides,
  workspace: string,
): PlannedCall[] {
  const call = (kind: ToolKind, ...values: ((schema: unknown) => unknown)[]): PlannedCall[] => {
    const tool = findTool(kind, offered, overrides);
    if (!tool) return [];
    const properties = propertiesOf(tool.parameters);
    const sample = sampleOf(tool.parameters, "Run by acp-check");
    const input: JsonObject = isObject(sample) ? { ...sample } : {};
    const required = Object.keys(input);
    for (const name of required) {
      if (FOLDER.test(name)) input[name] = workspace;
      else if (TIMEOUT.test(name) && input[name] === 1) input[name] = dig(properties[name], "maximum") ?? 60_000;
    }
    // A tool that the user named may call its arguments anything; then their order decides.
    SIGNS[kind].needs.forEach((need, position) => {
      const name =
        argumentLike(tool, need) ??
        required[position] ??
        (tool.parameters ? undefined : SIGNS[kind].usual[position]) ??
        "input";
      input[name] = values[position]?.(properties[name]);
    });
    return [{ kind, name: tool.name, input: { ...input, ...overrides[kind]?.arguments } }];
  };
  const { shell = [], write, plan } = step;
  return [
    ...(plan ? call("plan", (schema) => plan.map((entry) => planEntry(dig(schema, "items"), entry))) : []),
    ...(write
      ? call(
          "write",
          () => write.path,
          () => write.content,
        )
      : []),
    ...[shell]
      .flat()
      .flatMap((command) => call("shell", (schema) => (typeOf(schema) === "array" ? ["sh", "-c", command] : command))),
  ];
}
