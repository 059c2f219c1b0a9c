// How an agent writes its requests, apart from the conversation in them.
import { FieldPaths } from "../support/field-paths.js";
import { isObject, type JsonObject, objectOr, objectsAt } from "../support/json.js";
import { clip } from "../support/text.js";
import type { Form } from "../trace/outline.js";
import type { Asked } from "./reply.js";

/** In one dialect or another, these hold the messages, the instructions or the tools. */
const CONVERSATION = new Set([
  ...["messages", "input", "contents", "prompt", "tools"],
  ...["system", "instructions", "systemInstruction", "system_instruction"],
]);
const DATA = new Set([
  ...["parameters", "parametersJsonSchema", "input_schema", "inputSchema", "schema"],
  ...["input", "arguments", "args", "response", "json", "metadata"],
]);
/** An HTTP library or a proxy adds these, and others do on another machine. */
const NOT_THE_AGENTS =
  /^(host|connection|content-(length|encoding)|transfer-encoding|accept.*|te|keep-alive|sec-.*|proxy-.*|trace.*|baggage|x-stainless-.*)$/;
const PARAMETERS_KEPT = 50;
const ARGUMENTS_KEPT = 50;

/** A word out of a fixed list, as opposed to an id or a sentence. */
const isKeyword = (text: string): boolean => /^([a-z][a-z_./-]{0,39}|[A-Z][A-Z_]{0,39}|\d{1,3}[a-z])$/.test(text);

/** A request's settings by their dotted paths, such as `thinking.type`. Of free text, only that it is there. */
export function parametersOf(body: JsonObject): Form {
  const flat = (value: unknown, path: string[]): [string, Form[string]][] => {
    const name = clip(path.join("."));
    if (typeof value === "string") return [[name, isKeyword(value) ? value : "…"]];
    if (typeof value === "number" || typeof value === "boolean") return [[name, value]];
    if (typeof value !== "object" || value === null) return [];
    if (path.length > 3 || DATA.has(path.at(-1) ?? "")) return [[name, "…"]];
    return Object.entries(value).flatMap(([key, inner]) => (CONVERSATION.has(key) ? [] : flat(inner, [...path, key])));
  };
  return Object.fromEntries(flat({ ...body, model: undefined }, []).slice(0, PARAMETERS_KEPT));
}

/** A tool's arguments as TypeScript would write them, each with a `*` if it is described. */
export function argumentsOf(schema: unknown, depth = 0): string {
  const { type, properties, required } = objectOr(schema);
  const written = ([name, inner]: [string, unknown]): string => {
    const isRequired = Array.isArray(required) && required.includes(name);
    return `${clip(name, 60)}${isRequired ? "" : "?"}: ${typeOf(inner, depth)}${objectOr(inner).description ? "*" : ""}`;
  };
  const all = Object.entries(objectOr(properties)).sort(([a], [b]) => (a < b ? -1 : 1));
  return `${type || depth > 0 ? "" : "untyped "}${all.slice(0, ARGUMENTS_KEPT).map(written).join(", ")}`.trim();
}

function typeOf(schema: unknown, depth: number): string {
  const { type, enum: values, items, properties } = objectOr(schema);
  const members = [...objectsAt(schema, "anyOf"), ...objectsAt(schema, "oneOf")];
  const untyped = type ? "" : "untyped ";
  if (depth > 2) return "…";
  if (Array.isArray(values))
    return untyped + values.map((value) => (typeof value === "string" && isKeyword(value) ? value : "…")).join("|");
  if (members.length > 0) return members.map((member) => typeOf(member, depth + 1)).join("|");
  if (isObject(items)) return `${untyped}[${typeOf(items, depth + 1)}]`;
  if (isObject(properties)) return `${untyped}{${argumentsOf(schema, depth + 1)}}`;
  const names = [type].flat().filter((name) => typeof name === "string");
  return names.join("|").toLowerCase() || "any";
}

/** The headers, and the fields of the conversation, that the requests of one trace have had. */
export class RequestFields {
  private readonly headers = new FieldPaths(DATA);
  private readonly conversation = new Map([...CONVERSATION].map((key) => [key, new FieldPaths(DATA)]));

  /** Those that no earlier request had, if any. */
  newIn({ body, headers = {} }: Asked): string[] | undefined {
    const named = Object.keys(headers)
      .filter((name) => !NOT_THE_AGENTS.test(name))
      .map((name) => (name === "content-type" ? `${name}=${headers[name]?.split(";")[0]}` : name));
    const fresh = this.headers.add({ headers: Object.fromEntries(named.map((name) => [name, true])) });
    for (const [key, known] of this.conversation)
      fresh.push(...known.add(body[key]).map((path) => `${key}${/^[./]/.test(path) ? "" : "."}${path}`));
    return fresh.length > 0 ? fresh : undefined;
  }
}
