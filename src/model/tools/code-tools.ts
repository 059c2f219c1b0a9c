// Some agents offer their model one tool that runs JavaScript, and their other tools as functions for that code to call.
import { isObject, type JsonObject } from "../../support/json.js";
import { oncePer } from "../../support/memo.js";
import type { OfferedTool } from "../request.js";
import { FILLER, slotLike } from "./arguments.js";
import { functionsDeclaredIn } from "./declared-functions.js";
import { sampleOf, typeOf } from "./sample-value.js";

const CODE = /^(code|source|script|input|js|javascript)$/i;
const RUNS_CODE = /\b(java|type)script\b/i;
/** A global that lists the functions, those too that the description leaves out. */
const CATALOGUE = /`(\w*TOOLS)`/;
const QUERY = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };
const SEARCH = "tool_search";

const argumentForCode = ({ form, parameters }: OfferedTool): string | undefined =>
  form?.type === "custom" ? "input" : slotLike(parameters, CODE)?.name;

export function functionsFoundIn(text: string, runner: OfferedTool): OfferedTool[] {
  return functionsDeclaredIn(text).map(({ owner, name, schema }) => ({
    name,
    ...(typeOf(schema) === "string" ? { parameters: undefined, form: { type: "custom" } } : { parameters: schema }),
    through: { runner, owner },
  }));
}

/** The tools that code in this one can call. None if it runs no code. */
export const toolsBehind = oncePer((tool: OfferedTool): OfferedTool[] => {
  const { description = "" } = tool;
  const behind = argumentForCode(tool) && RUNS_CODE.test(description) ? functionsFoundIn(description, tool) : [];
  const catalogue = CATALOGUE.exec(description)?.[1];
  if (behind.length > 0 && catalogue)
    behind.push({ name: SEARCH, parameters: QUERY, through: { runner: tool, owner: catalogue, isCatalogue: true } });
  return behind;
});

export const hasCatalogue = (tool: OfferedTool): boolean =>
  toolsBehind(tool).some(({ through }) => through?.isCatalogue);

function expressionFor({ name, form, through }: OfferedTool, input: JsonObject): string {
  const method = /^[a-z_$][\w$]*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  const argument = form?.type === "custom" ? input.input : input;
  if (!through?.isCatalogue) return `await ${through?.owner}${method}(${JSON.stringify(argument)})`;
  // A name is made an identifier before it is listed.
  const words = JSON.stringify(String(input.query).replaceAll("-", "_").match(/\w+/g) ?? []);
  return `${through.owner}.filter(({ name }) => ${words}.some((word) => name.includes(word))).map(({ description }) => description).join("\\n")`;
}

/** Code that gives the model this value, in the way that the tool's description asks for. */
function programFor(value: string, description: string): string {
  if (/`text\(/.test(description)) return `text(${value});`;
  if (/async arrow function/i.test(description)) return `async () => ${value}`;
  return /console\.log/.test(description) ? `console.log(JSON.stringify(${value}));` : `return ${value};`;
}

/** The arguments with which a runner calls one of its functions. */
export function callThroughCode(tool: OfferedTool, runner: OfferedTool, input: JsonObject): JsonObject {
  const code = programFor(expressionFor(tool, input), runner.description ?? "");
  const others = sampleOf(runner.parameters, FILLER);
  return { ...(isObject(others) && others), [argumentForCode(runner) ?? ""]: code };
}
