import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ErrorObject, ValidateFunction } from "ajv";
import type { CheckOptions } from "../run/options.js";
import { UsageError } from "../support/errors.js";
import { requireOwn } from "../support/package.js";
import { nearest, show } from "../support/text.js";

const DEFAULT_CONFIG = "acp-check.config.json";

/** What a config file or the flags can say. */
export interface Choices extends Partial<Omit<CheckOptions, "baseline">> {
  config?: string;
  agent?: string;
  registry?: string;
  json?: string;
  junit?: string;
  html?: string;
  baseline?: string;
  updateBaseline?: boolean;
  watch?: boolean;
  watchPath?: string[];
  modules?: string[];
}

/** Lays the flags over the config file. Paths from the file come out absolute. */
export async function withConfig(flags: Choices): Promise<Choices> {
  const path = flags.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  if (path === undefined) return flags;
  const file = await readConfig(path);
  // A choice made by flag replaces the whole of the file's choice.
  if (flags.only) [file.skip, file.include] = [undefined, undefined];
  if (flags.command || flags.agent) [file.command, file.agent] = [undefined, undefined];
  const merged = { ...file, ...flags, config: path, env: { ...file.env, ...flags.env } };
  const [program = "", ...args] = flags.command ?? [];
  if (/[\\/]/.test(program) && existsSync(program)) merged.command = [resolve(program), ...args];
  return merged;
}

async function readConfig(path: string): Promise<Choices> {
  const { contentOf, readSettingsFile } = await import("../support/settings-file.js");
  const content = contentOf(readSettingsFile(path, "config"), path);
  const validate = (requireOwn("#dist/config-validator.cjs") as { config: ValidateFunction }).config;
  if (!validate(content)) throw new UsageError(`${path}: ${explain(validate.errors?.[0] as ErrorObject)}`);
  const choices = content as Choices;
  const folder = resolve(dirname(path));
  for (const key of ["only", "skip", "include", "watchPath", "modules"] as const)
    choices[key] &&= [choices[key]].flat();
  for (const key of ["watchPath", "modules"] as const)
    choices[key] &&= choices[key].map((entry) => resolve(folder, entry));
  for (const key of ["registry", "json", "junit", "html", "baseline", "traceDir"] as const) {
    if (choices[key] && choices[key] !== "-") choices[key] = resolve(folder, choices[key]);
  }
  return { ...choices, folder };
}

interface SchemaNode {
  $ref?: string;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode;
  items?: SchemaNode;
  examples?: unknown[];
}

function explain({ instancePath, keyword, params, message }: ErrorObject): string {
  const schema = requireOwn("#config-schema") as SchemaNode & { $defs: Record<string, SchemaNode> };
  const steps = instancePath
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/"));
  const node = steps.reduce<SchemaNode>((parent, step) => {
    const child = parent.properties?.[step] ?? parent.items ?? parent.additionalProperties ?? {};
    return schema.$defs[child.$ref?.split("/").at(-1) ?? ""] ?? child;
  }, schema);
  const where = steps.length > 0 ? show(steps.join(".")) : "the config";
  if (keyword === "additionalProperties") {
    const key = params.additionalProperty;
    return `${where} has no key ${show(key)}. The nearest is ${show(nearest(key, Object.keys(node.properties ?? {}), false))}.`;
  }
  if (keyword === "enum") return `${where} must be one of ${params.allowedValues.join(", ")}.`;
  return `${where} ${message}${node.examples ? `, such as ${show(node.examples[0])}` : ""}.`;
}
