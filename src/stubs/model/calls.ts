import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";
import type { ServedCall } from "../../trace/outline.js";
import { writeEntry } from "./plan-entries.js";
import type { OfferedTool } from "./request.js";
import { propertiesOf, sampleOf, typeOf, withoutNull } from "./sample-value.js";
import type { ModelStep, NamedCall } from "./step.js";
import { argumentLike, findTool, SIGNS, type ToolKind, type ToolOverrides, toolNamed } from "./tools.js";

const FOLDER = /^(cwd|workdir|dir|directory|working_?dir(ectory)?|cd)$/i;
const TIMEOUT = /timeout/i;

export interface PlannedCall extends Omit<ServedCall, "id" | "input"> {
  namespace?: string;
  toolType?: string;
  input: JsonObject;
}

/** Turns a step into calls of the agent's own tools. A kind that the agent lacks is left out. */
export function callsFor(
  step: ModelStep,
  offered: OfferedTool[],
  overrides: ToolOverrides,
  workspace: string,
): PlannedCall[] {
  /** `valuesFor` gets the schema of the first argument that the kind needs, and gives the values of all. */
  const calling = (
    kind: ToolKind,
    valuesFor: (schema: unknown) => [values: unknown[], facts?: Partial<PlannedCall>],
  ): PlannedCall[] => {
    const tool = findTool(kind, offered, overrides);
    if (!tool) return [];
    const input = requiredArguments(tool, workspace);
    const names = neededArguments(kind, tool, Object.keys(input));
    const [values, facts] = valuesFor(propertiesOf(tool.parameters)[names[0] ?? ""]);
    for (const [position, name] of names.entries()) input[name] = values[position];
    return [
      {
        ...facts,
        kind,
        name: tool.name,
        namespace: tool.namespace,
        toolType: stringAt(tool.form, "type"),
        input: { ...input, ...overrides[kind]?.arguments },
      },
    ];
  };
  const { plan, read, write, edit, search, call = [], shell = [] } = step;
  return [
    plan &&
      calling("plan", (schema) => {
        const entries = plan
          .map((entry) => (typeof entry === "string" ? { text: entry, status: "pending" as const } : entry))
          .map(({ text, status }, position) => writeEntry(dig(withoutNull(schema), "items"), text, status, position));
        return [[entries.map(({ value }) => value)], { plan: entries.map(({ text, status }) => ({ text, status })) }];
      }),
    read === undefined ? [] : calling("read", () => [[read], { path: read }]),
    write && calling("write", () => [[write.path, write.content], { path: write.path, newText: write.content }]),
    edit && calling("edit", () => [[edit.path, edit.oldText, edit.newText], edit]),
    search === undefined ? [] : calling("search", () => [[search]]),
    ...[call].flat().map((named) => callingByName(named, offered, workspace)),
    ...[shell]
      .flat()
      .map((command) => calling("shell", (schema) => [[typeOf(schema) === "array" ? ["sh", "-c", command] : command]])),
  ].flatMap((calls) => calls ?? []);
}

function callingByName(
  { name, arguments: given, ifOffered }: NamedCall,
  offered: OfferedTool[],
  workspace: string,
): PlannedCall[] {
  const tool = toolNamed(name, offered);
  const input = given ?? (tool ? requiredArguments(tool, workspace, /dir|folder|path$|^cwd$/i) : {});
  return tool || !ifOffered ? [{ kind: "named", name: tool?.name ?? name, namespace: tool?.namespace, input }] : [];
}

function requiredArguments({ parameters }: OfferedTool, workspace: string, folders = FOLDER): JsonObject {
  const sample = sampleOf(parameters, "Run by acp-check");
  const input: JsonObject = isObject(sample) ? { ...sample } : {};
  for (const name of Object.keys(input)) {
    if (folders.test(name)) input[name] = workspace;
    else if (TIMEOUT.test(name) && input[name] === 1)
      input[name] = dig(propertiesOf(parameters)[name], "maximum") ?? 60_000;
  }
  return input;
}

/** A tool that the user named may call its arguments anything; then their order decides. */
function neededArguments(kind: ToolKind, tool: OfferedTool, required: string[]): string[] {
  const { needs, usual } = SIGNS[kind];
  return needs.map(
    (need, position) =>
      argumentLike(tool, need) ?? required[position] ?? (tool.parameters ? undefined : usual[position]) ?? "input",
  );
}
