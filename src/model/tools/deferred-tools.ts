// An agent may keep tools from its model until the model has searched for them.
import type { JsonObject } from "../../support/json.js";
import type { ToolUse } from "../reply.js";
import type { OfferedTool, ProviderRequest } from "../request.js";
import type { ModelStep } from "../step.js";
import { slotLike } from "./arguments.js";
import { callThroughCode, functionsFoundIn } from "./code-tools.js";
import { findTool, type ToolOverrides, toolNamed } from "./kinds.js";
import { propertiesOf, typeOf } from "./sample-value.js";

const DISPATCHER = /(^|_)(use|call|invoke|execute|run)_?(mcp_?)?tool$/i;
const TOOL_NAME = /^(tool_?name|name|tool)$/i;
const TOOL_INPUT = /^(tool_?)?(input|arguments|args|params|parameters)$/i;
const NAMED = /"(?:tool_?)?name"\s*:\s*"([^"]+)"|(?<![\w-])([\w-]+)/gi;

const QUERIES = { plan: "todo list or plan", delegate: "spawn a subagent, and wait for the agent" };

/** Given the name of a tool that a search has shown, it calls that one. */
const isDispatcher = ({ name, parameters }: OfferedTool): boolean =>
  DISPATCHER.test(name) && [TOOL_NAME, TOOL_INPUT].every((pattern) => slotLike(parameters, pattern));

/** Each is given as a name, or has a server's name in front. */
const toolNamesIn = (text: string): string[] =>
  [...text.matchAll(NAMED)].flatMap(([, name, word]) => name ?? (word?.includes("__") ? word : []));

/** What a request offers, and the tools that its history shows to have been found and that are called through one of those. */
export function toolsKnownIn({ tools, messages }: ProviderRequest, overrides: ToolOverrides): OfferedTool[] {
  const search = findTool("search", tools, overrides);
  if (!search) return tools;
  const parts = messages.flatMap(({ parts }) => parts);
  const searcher = (search.through?.runner ?? search).name;
  const searches = new Set(parts.flatMap(({ kind, name, id }) => (kind === "call" && name === searcher && id) || []));
  const shown = parts
    .filter(({ kind, id = "", name }) => kind === "result" && (searches.has(id) || name === searcher))
    .map(({ text = "" }) => text)
    .join("\n");
  if (search.through) return [...tools, ...functionsFoundIn(shown, search.through.runner)];
  const runner = tools.find(isDispatcher);
  if (!runner) return tools;
  return [...tools, ...toolNamesIn(shown).map((name) => ({ name, parameters: undefined, through: { runner } }))];
}

/** The call that stands for a call of this tool, if it is called through another. */
export function indirectCall(tool: OfferedTool, input: JsonObject): Omit<ToolUse, "id"> | undefined {
  if (!tool.through) return undefined;
  const { runner, owner } = tool.through;
  const { name, namespace, parameters, form } = runner;
  const [nameSlot = "", inputSlot = ""] = [TOOL_NAME, TOOL_INPUT].map((pattern) => slotLike(parameters, pattern)?.name);
  const passed = typeOf(propertiesOf(parameters)[inputSlot]) === "string" ? JSON.stringify(input) : input;
  return {
    name,
    namespace,
    toolType: form?.type === "custom" ? "custom" : undefined,
    input: owner ? callThroughCode(tool, runner, input) : { [nameSlot]: tool.name, [inputSlot]: passed },
  };
}

/** Puts a search before the step at `position` if the step calls a tool that the model has not been shown. */
export function searchFirst(
  steps: ModelStep[],
  position: number,
  tools: OfferedTool[],
  overrides: ToolOverrides,
): void {
  const step = steps[position];
  if (!step || steps[position - 1]?.search !== undefined || !findTool("search", tools, overrides)) return;
  const kind = (["plan", "delegate"] as const).find((own) => step[own] && !findTool(own, tools, overrides));
  const named = [step.call ?? []].flat().find(({ name, ifOffered }) => ifOffered !== false && !toolNamed(name, tools));
  const search = kind ? QUERIES[kind] : named?.name;
  if (search !== undefined) steps.splice(position, 0, { search });
}
