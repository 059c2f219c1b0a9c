import type { ErrorObject, ValidateFunction } from "ajv";
import { isObject } from "../support/json.js";
import { requireOwn } from "../support/package.js";
import { didYouMean, nearest, show } from "../support/text.js";
import type { ProtocolVersion } from "./versions.js";

export interface SchemaProblem {
  /** The field without list positions, such as `update.content[].type`. */
  field: string;
  /** The exact field and what is wrong with it. */
  message: string;
  /** A JSON pointer into the whole message: to the field, or to what lacks it. */
  pointer: string;
}

const validators: Partial<Record<ProtocolVersion, Map<string, ValidateFunction>>> = {};

/** Keys read "<sender> <kind> <method>"; scripts/validators.js compiles them at build time. */
export function validatorFor(key: string, version: ProtocolVersion = 1): ValidateFunction | undefined {
  validators[version] ??= new Map(Object.entries(requireOwn(`#dist/validators-v${version}.cjs`)));
  return validators[version].get(key);
}

/** The one error that best explains why a value does not fit, or nothing if it fits. */
export function problemWith(validate: ValidateFunction, value: unknown, rootName: string): SchemaProblem | undefined {
  if (validate(value)) return undefined;
  const error = (validate.errors ?? []).reduce((best, next) => (rank(next) > rank(best) ? next : best));
  const steps = error.instancePath.split("/").slice(1);
  const found = steps.reduce<unknown>((parent, step) => Object(parent)[step], value);
  if (error.keyword === "required") steps.push(error.params.missingProperty);
  const path =
    steps
      .map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`))
      .join("")
      .slice(1) || rootName;
  return {
    field: path.replace(/\[\d+\]/g, "[]"),
    message: `${path}: ${explain(error, found)}`,
    pointer: `/${rootName}${error.instancePath}`,
  };
}

/** A union reports an error for each branch. The branch that got deepest is the one that was meant. */
function rank(error: ErrorObject): number {
  const isBranchMiss = ["anyOf", "oneOf", "const", "not", "if"].includes(error.keyword) || error.params.type === "null";
  return isBranchMiss ? 0 : error.instancePath.split("/").length;
}

function explain({ keyword, params, message }: ErrorObject, found: unknown): string {
  if (keyword === "required") {
    const lookalike = nearest(params.missingProperty, isObject(found) ? Object.keys(found).slice(0, 50) : []);
    return lookalike ? `missing. Rename \`${lookalike}\` to \`${params.missingProperty}\`.` : "missing, but required.";
  }
  if (keyword === "enum") {
    const hint = typeof found === "string" ? didYouMean(found, params.allowedValues) : "";
    return `${show(found)} is not one of ${params.allowedValues.map((allowed: string) => show(allowed)).join(", ")}.${hint}`;
  }
  if (keyword === "type") return `${show(found)} is not of type ${[params.type].flat().join(" or ")}.`;
  if (keyword === "minLength") return "empty, but it must hold something.";
  if (keyword === "format") return `${show(found)} is not a valid ${params.format}.`;
  return `${show(found)} ${message}.`;
}
