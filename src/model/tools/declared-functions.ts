// Reads the functions that a text declares in TypeScript, with their argument as a JSON Schema.
import { isObject, type JsonObject, tryParseJson } from "../../support/json.js";
import { inlineRefs } from "./inline-refs.js";

export interface DeclaredFunction {
  /** The global object that it is a method of. */
  owner: string;
  name: string;
  /** Of its first argument. */
  schema: unknown;
}

const DEEPEST = 20;
const DECLARATION = /^[ \t]*(?:export )?(?:declare const (\w+) ?:|type (\w+) ?=|interface (\w+) ?(?=\{))/gm;
const TOKEN = /\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|[\w$]+|=>|[\s\S])/y;
const WORD = /^[\w$]/;
const PLAIN_TYPES = ["string", "number", "boolean", "null"];

const quoted = (token: string): string | undefined =>
  /^["']/.test(token) ? String(tryParseJson(token) ?? token.slice(1, -1)) : undefined;

/** Takes what it understands of a type, and stops at anything else. A function is `{ takes: <its first argument> }`. */
class TypeReader {
  private token = "";
  /** Where the present token starts, and where the one after it does. */
  start = 0;

  constructor(
    private readonly text: string,
    private end: number,
  ) {
    this.next();
  }

  type(depth = 0): JsonObject {
    if (depth > DEEPEST) return {};
    this.takes("|");
    const branches = [this.member(depth)];
    while (this.takes("|")) branches.push(this.member(depth));
    const [only = {}] = branches;
    if (branches.length === 1) return only;
    const choices = branches.flatMap((branch) => branch.enum ?? []);
    return choices.length === branches.length ? { type: "string", enum: choices } : { anyOf: branches };
  }

  private next(): string {
    const passed = this.token;
    for (this.token = ""; !this.token && this.end < this.text.length; this.end = TOKEN.lastIndex) {
      this.start = TOKEN.lastIndex = this.end;
      this.token = TOKEN.exec(this.text)?.[1] ?? "";
    }
    if (!this.token) this.start = this.end;
    return passed;
  }

  private takes(token: string): boolean {
    return this.token === token && this.next() === token;
  }

  private member(depth: number): JsonObject {
    let schema = this.primary(depth + 1);
    for (let lists = depth; lists < DEEPEST && this.takes("[") && this.takes("]"); lists++)
      schema = { type: "array", items: schema };
    return this.takes("&") ? { allOf: [schema, this.type(depth + 1)] } : schema;
  }

  private primary(depth: number): JsonObject {
    if (this.takes("{")) return this.fields(depth);
    if (this.takes("[")) return { type: "array", items: this.typesUpTo("]", depth)[0] };
    if (this.takes("(")) return this.startsArguments() ? this.signature(depth) : (this.typesUpTo(")", depth)[0] ?? {});
    if (quoted(this.token) !== undefined) return { type: "string", enum: [quoted(this.next())] };
    if (!WORD.test(this.token)) return {};
    const name = this.next();
    const [inner] = this.takes("<") ? this.typesUpTo(">", depth) : [];
    if (name.endsWith("Array") && inner) return { type: "array", items: inner };
    if (name === "Record") return { type: "object" };
    if (name === "undefined") return { type: "null" };
    if (/^(\d+|true|false)$/.test(name)) return { const: tryParseJson(name) };
    return PLAIN_TYPES.includes(name) ? { type: name } : { $ref: `#/$defs/${name}` };
  }

  private startsArguments(): boolean {
    return this.token === ")" || /^ ?\??:/.test(this.text.slice(this.end, this.end + 3));
  }

  private typesUpTo(closer: string, depth: number): JsonObject[] {
    const types = [this.type(depth)];
    while (this.takes(",") || this.takes(":")) types.push(this.type(depth));
    this.takes(closer);
    return types;
  }

  private signature(depth: number): JsonObject {
    const [takes = { type: "object" }] = Object.values(this.fields(depth, ")").properties);
    if (this.takes("=>") || this.takes(":")) this.type(depth);
    return { takes };
  }

  private fields(depth: number, closer = "}"): { type: string; properties: JsonObject; required: string[] } {
    const fields: [string, JsonObject][] = [];
    const required: string[] = [];
    while (WORD.test(this.token) || quoted(this.token) !== undefined || this.token === "[") {
      if (this.takes("readonly") && !WORD.test(this.token)) break;
      const isIndex = this.takes("[") && this.typesUpTo("]", depth).length > 0;
      const name = isIndex ? "" : (quoted(this.token) ?? this.token);
      if (!isIndex) this.next();
      const isOptional = this.takes("?");
      const isMethod = depth <= DEEPEST && this.takes("(");
      if (!isMethod && !this.takes(":")) break;
      const schema = isMethod ? this.signature(depth + 1) : this.type(depth);
      if (!isIndex) fields.push([name, schema]);
      if (!isIndex && !isOptional) required.push(name);
      if (!this.takes(";")) this.takes(",");
    }
    this.takes(closer);
    return { type: "object", properties: Object.fromEntries(fields), required };
  }
}

export function functionsDeclaredIn(text: string): DeclaredFunction[] {
  const named: [string, JsonObject][] = [];
  const functions: DeclaredFunction[] = [];
  const declarations = new RegExp(DECLARATION);
  for (let found = declarations.exec(text); found; found = declarations.exec(text)) {
    const [, owner, alias, shape] = found;
    const reader = new TypeReader(text, declarations.lastIndex);
    const type = reader.type();
    // From the end of the line before, so that a declaration which follows at once is found.
    declarations.lastIndex = Math.max(declarations.lastIndex, text.slice(0, reader.start).trimEnd().length);
    if (!owner) named.push([alias ?? shape ?? "", type]);
    else
      for (const [name, field] of Object.entries(isObject(type.properties) ? type.properties : {}))
        if (isObject(field) && field.takes) functions.push({ owner, name, schema: field.takes });
  }
  const $defs = Object.fromEntries(named);
  return functions.map((own) => ({ ...own, schema: inlineRefs({ allOf: [own.schema], $defs }) }));
}
