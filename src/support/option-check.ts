import type { ErrorObject, ValidateFunction } from "ajv";
import { stepsOf } from "./json.js";
import { requireOwn } from "./package.js";
import { nearest, show } from "./text.js";

/** The schemas that scripts/build.js compiles. */
type Schema = "config" | "api" | "prompt" | "baseline" | "trace";

const validators: Partial<Record<Schema, ValidateFunction>> = {};

/** The first thing that a schema has against a value. */
export function errorIn(schema: Schema, value: unknown): ErrorObject | undefined {
  validators[schema] ??= requireOwn(`#dist/${schema}-validator.cjs`) as ValidateFunction;
  return validators[schema](value) ? undefined : validators[schema].errors?.[0];
}

/** What is wrong with a user's options or file, as a sentence. `whole` names them. */
export function problemWithOptions(schema: Schema, options: unknown, whole: string): string | undefined {
  const error = errorIn(schema, options);
  if (!error) return undefined;
  const field = stepsOf(error.instancePath).join(".");
  return sentenceOn(error, field ? show(field) : whole);
}

/** A schema's complaint about the value that `where` names. */
export function sentenceOn({ keyword, params, message, parentSchema }: ErrorObject, where: string): string {
  if (keyword === "additionalProperties") {
    const key = params.additionalProperty;
    return `${where} has no key ${show(key)}. The nearest is ${show(nearest(key, Object.keys(parentSchema?.properties ?? {}), false))}.`;
  }
  if (keyword === "enum") return `${where} must be one of ${params.allowedValues.join(", ")}.`;
  return `${where} ${message?.replace(/(?<=^must be \w+),/, " or ")}${parentSchema?.examples ? `, such as ${show(parentSchema.examples[0])}` : ""}.`;
}
