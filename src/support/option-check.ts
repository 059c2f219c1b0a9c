import type { ErrorObject, ValidateFunction } from "ajv";
import { requireOwn } from "./package.js";
import { nearest, show } from "./text.js";

/** The schemas that scripts/option-schemas.js gives. */
type Schema = "config" | "api" | "prompt";

/** What is wrong with a user's options, as a sentence. `whole` names them. */
export function problemWithOptions(schema: Schema, options: unknown, whole: string): string | undefined {
  const validate = (requireOwn("#dist/option-validators.cjs") as Record<Schema, ValidateFunction>)[schema];
  if (validate(options)) return undefined;
  const [error] = validate.errors as [ErrorObject];
  const { instancePath } = error;
  return sentenceOn(
    error,
    instancePath ? show(instancePath.slice(1).replaceAll("/", ".").replaceAll("~1", "/")) : whole,
  );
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
