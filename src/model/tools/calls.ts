import { resolve } from "node:path";
import { SYSTEM } from "../../machine/system/index.js";
import { fileText } from "../../support/disk.js";
import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";
import type { ServedCall } from "../../trace/outline.js";
import type { ToolUse } from "../reply.js";
import type { OfferedTool, ProviderRequest } from "../request.js";
import type { ModelStep, NamedCall } from "../step.js";
import {
  backgroundArguments,
  entrySchemaOf,
  FILLER,
  limitArguments,
  place,
  type Slot,
  slotLike,
  TIMEOUT,
  verbArgumentOf,
} from "./arguments.js";
import { indirectCall, toolsKnownIn } from "./deferred-tools.js";
import { delegateArguments } from "./delegation.js";
import { spoiled, type Written, writtenAs } from "./flaws.js";
import {
  findTool,
  hasArgumentsOf,
  makesFiles,
  PATCH,
  SIGNS,
  type ToolKind,
  type ToolOverrides,
  takesPatch,
  toolNamed,
} from "./kinds.js";
import { patchToEdit, patchToWrite } from "./patch.js";
import { writeEntry } from "./plan-entries.js";
import { propertiesOf, requiredIn, sampleOf, typeOf } from "./sample-value.js";

const FOLDER = /^(cwd|workdir|dir|directory|working_?dir(ectory)?|cd)$/i;
export const PLACE = /dir|folder|path$|^cwd$/i;

export interface PlannedCall extends Omit<ServedCall, "id" | "input"> {
  namespace?: string;
  toolType?: string;
  input: JsonObject;
  rawInput?: string;
  /** What the reply holds in its place, if the tool is called through another. */
  indirect?: Omit<ToolUse, "id">;
}

/** What a call says, and what the trace keeps of that. */
interface Filling {
  slots: Slot[];
  values: unknown[];
  facts?: Partial<PlannedCall>;
  more?: JsonObject;
}

/** Turns a step into calls of the agent's own tools. A kind that the agent lacks is left out. With `passesText`, the provider hands arguments over unparsed. */
export function callsFor(
  step: ModelStep,
  request: ProviderRequest,
  overrides: ToolOverrides,
  workspace: string,
  passesText = false,
): PlannedCall[] {
  const offered = toolsKnownIn(request, overrides);
  const calling = (kind: ToolKind, fill: (tool: OfferedTool) => Filling): PlannedCall[] => {
    const tool = findTool(kind, offered, overrides);
    if (!tool) return [];
    const filled = fill(tool);
    const { slots, facts, more } = filled;
    const input = inputOf(kind, tool, filled, workspace);
    const { name, namespace, form } = tool;
    const toolType = stringAt(form, "type");
    Object.assign(input, more, overrides[kind]?.arguments);
    // Free text has no form to get wrong.
    const spoil = toolType === "custom" ? undefined : step.spoil;
    const written = spoiled(input, slots[0]?.name ?? "", spoil, passesText && !tool.through);
    return [{ kind, ...facts, name, namespace, toolType, ...written, indirect: indirectCall(tool, written.input) }];
  };
  const textOf = (path: string): string | undefined => fileText(resolve(workspace, path));
  const { plan, read, write, edit, search, delegate, call = [], shell = [] } = step;
  return [
    plan && calling("plan", (tool) => planning(tool, plan)),
    read === undefined ? [] : calling("read", (tool) => filling("read", tool, [read], { path: read })),
    write && calling("write", (tool) => writing(tool, write, textOf(write.path))),
    edit && calling("edit", (tool) => editing(tool, edit, textOf(edit.path))),
    search === undefined ? [] : calling("search", (tool) => filling("search", tool, [search])),
    delegate &&
      calling("delegate", (tool) => ({
        ...filling("delegate", tool, [delegate.task]),
        more: delegateArguments(tool, request),
      })),
    ...[call].flat().map((named) => callingByName(named, offered, workspace, passesText)),
    ...[shell].flat().map((command) => calling("shell", (tool) => running(tool, command, step))),
  ].flatMap((calls) => calls ?? []);
}

export function inputOf(
  kind: ToolKind,
  tool: OfferedTool,
  { slots, values, facts }: Filling,
  workspace: string,
): JsonObject {
  const input = requiredArguments(tool, workspace);
  const { name: verbName = "", verbs = [] } = verbArgumentOf(tool.parameters) ?? {};
  const verb = verbs.find((candidate) => SIGNS[facts?.kind === "edit" ? "edit" : kind].verbs.test(candidate));
  if (verb) input[verbName] = verb;
  for (const [position, slot] of slots.entries()) place(input, tool.parameters, slot, values[position]);
  return input;
}

export const filling = (kind: ToolKind, tool: OfferedTool, values: unknown[], facts?: Filling["facts"]): Filling => ({
  slots: slotsOf(kind, tool),
  values,
  facts,
});

function patching({ parameters }: OfferedTool, patch: string, facts: Filling["facts"]): Filling {
  return { slots: [slotLike(parameters, PATCH) ?? { name: "input" }], values: [patch], facts };
}

export function planning(tool: OfferedTool, plan: NonNullable<ModelStep["plan"]>): Filling {
  const [{ name = "" } = {}] = slotsOf("plan", tool);
  const schema = entrySchemaOf(propertiesOf(tool.parameters)[name]);
  const entries = plan
    .map((entry) => (typeof entry === "string" ? { text: entry, status: "pending" as const } : entry))
    .map(({ text, status }, position) => writeEntry(schema, text, status, position));
  return {
    slots: [{ name }],
    values: [entries.map(({ value }) => value)],
    facts: { plan: entries.map(({ text, status }) => ({ text, status })) },
  };
}

function writing(tool: OfferedTool, { path, content }: NonNullable<ModelStep["write"]>, was?: string): Filling {
  const facts = { path, newText: content };
  if (takesPatch(tool)) return patching(tool, patchToWrite(path, content, was), facts);
  if (hasArgumentsOf("write", tool) || !hasArgumentsOf("edit", tool))
    return filling("write", tool, [path, content], facts);
  if (was === undefined && makesFiles(tool))
    return { slots: slotsOf("edit", tool).toSpliced(1, 1), values: [path, content], facts };
  // Nothing says that an edit tool makes files, so this counts as an edit, which may fail.
  return filling("edit", tool, [path, was ?? "", content], { ...facts, kind: "edit", oldText: was ?? "" });
}

function editing(tool: OfferedTool, edit: NonNullable<ModelStep["edit"]>, was?: string): Filling {
  const { path, oldText, newText } = edit;
  if (takesPatch(tool)) return patching(tool, patchToEdit(path, oldText, newText, was), edit);
  return filling("edit", tool, [path, oldText, newText], edit);
}

/** A list holds either the words of one command or, by its plural name, whole commands. */
function running(tool: OfferedTool, command: string, { background, limitSeconds }: ModelStep): Filling {
  const slots = slotsOf("shell", tool);
  const { name = "", field } = slots[0] ?? {};
  const isArgv =
    !field && typeOf(propertiesOf(tool.parameters)[name]) === "array" && !/(command|cmd|line)s$/i.test(name);
  return {
    slots,
    values: [isArgv ? SYSTEM.throughShell(command) : command],
    facts: { command },
    more: {
      ...(background && backgroundArguments(tool.parameters, true)),
      ...(limitSeconds && limitArguments(tool.parameters, limitSeconds)),
    },
  };
}

function callingByName(
  { name, arguments: given, rawArguments, ifOffered }: NamedCall,
  offered: OfferedTool[],
  workspace: string,
  passesText: boolean,
): PlannedCall[] {
  const tool = toolNamed(name, offered);
  const input = given ?? (tool ? requiredArguments(tool, workspace, PLACE) : {});
  const toolType = tool?.form?.type === "custom" ? "custom" : undefined;
  let written: Written = { input };
  if (rawArguments !== undefined)
    written = toolType ? { input: { input: rawArguments } } : writtenAs(rawArguments, passesText && !tool?.through);
  // Otherwise the name may be a slip of the script's, or that of a tool which the agent has and does not list.
  if (!tool && ifOffered === false) written.flaw = "no-such-tool";
  const call = { kind: "named", name: tool?.name ?? name, namespace: tool?.namespace, toolType, ...written };
  return tool || !ifOffered ? [{ ...call, indirect: tool && indirectCall(tool, written.input) }] : [];
}

export function requiredArguments({ parameters }: OfferedTool, workspace: string, folders = FOLDER): JsonObject {
  const sample = sampleOf(parameters, FILLER);
  const input: JsonObject = isObject(sample) ? { ...sample } : {};
  for (const name of Object.keys(input)) {
    if (folders.test(name)) input[name] = workspace;
    else if (TIMEOUT.test(name) && input[name] === 1)
      input[name] = dig(propertiesOf(parameters)[name], "maximum") ?? 60_000;
  }
  return input;
}

/** A tool that the user named may call its arguments anything; then their order decides. */
function slotsOf(kind: ToolKind, { parameters }: OfferedTool): Slot[] {
  const { needs, usual } = SIGNS[kind];
  const known = needs.map((need) => slotLike(parameters, need));
  const taken = [verbArgumentOf(parameters), ...known].map((slot) => slot?.name);
  const declared = [...new Set([...requiredIn(parameters), ...Object.keys(propertiesOf(parameters))])];
  const free = declared.filter((name) => !taken.includes(name));
  return known.map(
    (slot, position) => slot ?? { name: free.shift() ?? (parameters ? undefined : usual[position]) ?? "input" },
  );
}
