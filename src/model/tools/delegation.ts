// Agents differ in what it takes to give a task to a subagent: a kind or a name for it, or a wait afterwards.
import { randomBytes } from "node:crypto";
import type { JsonObject } from "../../support/json.js";
import type { OfferedTool, Part, ProviderRequest } from "../request.js";
import type { ModelStep } from "../step.js";
import { backgroundArguments, choicesIn } from "./arguments.js";
import { findTool, type ToolOverrides } from "./kinds.js";
import { inlineRefs, propertiesOf, requiredIn, typeOf } from "./sample-value.js";

const WAIT = /^wait_?(for_?)?(sub_?)?agents?$/i;
const KIND_OF_AGENT = /^(sub_?)?agent(_?(type|name))?$/i;
const NAME_OF_TASK = /^(task_?)?name$/i;
const ALL_PURPOSE = /(?:^\s*- |<name>)(general[\w-]*)/m;
const CHILD_ID = /"(?:agent_?)?id"\s*:\s*"([^"]+)"/i;

const waits = new WeakSet<ModelStep>();

/** Puts into `steps` what the one at `position` needs around it, now that the request shows the agent's tools. */
export function arrangeDelegation(
  steps: ModelStep[],
  position: number,
  { tools }: ProviderRequest,
  since: Part[],
  overrides: ToolOverrides,
): void {
  const [step, next] = [steps[position], steps[position + 1]];
  const waitTool = tools.find(({ name }) => WAIT.test(name));
  if (step && waitTool && waits.has(step))
    step.call ??= { name: waitTool.name, arguments: waitArguments(waitTool, since) };
  if (!step?.delegate || !findTool("delegate", tools, overrides)) return;
  // A reply that is held keeps the parent at work just as well.
  if (!waitTool || !next || next.hold || waits.has(next)) return;
  const wait = {};
  waits.add(wait);
  steps.splice(position + 1, 0, wait);
}

function waitArguments({ parameters }: OfferedTool, since: Part[]): JsonObject {
  const id = CHILD_ID.exec(since.findLast(({ kind }) => kind === "result")?.text ?? "")?.[1];
  const properties = Object.entries(propertiesOf(inlineRefs(parameters)));
  const [name, schema] = properties.find(([key]) => /ids?$|targets?$/i.test(key)) ?? [];
  return name && id ? { [name]: typeOf(schema) === "array" ? [id] : id } : {};
}

/** Asks for a subagent that can do anything, and whose result the call waits for. */
export function delegateArguments(
  { parameters, description = "" }: OfferedTool,
  { messages }: ProviderRequest,
): JsonObject {
  const instructions = messages.flatMap(({ role, parts }) => (role === "system" ? parts.map(({ text }) => text) : []));
  const kinds = requiredIn(parameters)
    .filter((name) => KIND_OF_AGENT.test(name))
    .map((name) => {
      const choices = choicesIn(propertiesOf(parameters)[name]);
      const listed = ALL_PURPOSE.exec([description, ...instructions].join("\n"))?.[1];
      return [name, choices.find((choice) => /general/i.test(choice)) ?? choices[0] ?? listed ?? "general"];
    });
  // It may have to be an identifier, and one that the session has not had.
  const names = requiredIn(parameters)
    .filter((name) => NAME_OF_TASK.test(name) && choicesIn(propertiesOf(parameters)[name]).length === 0)
    .map((name) => [name, `check_${randomBytes(4).toString("hex")}`]);
  return { ...Object.fromEntries([...kinds, ...names]), ...backgroundArguments(parameters, false) };
}
