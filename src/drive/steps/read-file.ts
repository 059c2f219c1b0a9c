import { basename, dirname, extname, resolve } from "node:path";
import type { ErrorObject, ValidateFunction } from "ajv";
import { findNodeAtLocation } from "jsonc-parser";
import { UsageError } from "../../support/errors.js";
import { stepsOf } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { sentenceOn } from "../../support/option-check.js";
import { requireOwn } from "../../support/package.js";
import { contentOf, parseSettings, readText } from "../../support/settings-file.js";
import { isId, show, slugOf } from "../../support/text.js";
import { lookalikeIn, type Parsed, parseYaml } from "../../support/yaml-file.js";
import { type Path, type Problem, problemIn } from "./check.js";
import { anchoredIn } from "./sources.js";
import type { ScenarioData } from "./types.js";

/** Reads a scenario file, of YAML or JSON. Any mistake in it is a usage error that names its line. */
export function readScenarioFile(path: string): ScenarioData {
  const { content, lineOf, text } = readText(path, "scenario", LIMITS.scenarioFileBytes, (text) => ({
    text,
    ...(/^\.jsonc?$/i.test(extname(path)) ? parseJson(text, path) : parseYaml(text, path, "scenario")),
  }));
  if (content == null) throw new UsageError(`${path} is empty. A scenario has at least "steps:".`);
  const data = content as ScenarioData;
  const steps = (): ScenarioData["steps"] => anchoredIn(dirname(resolve(path)), data.steps);
  const problem = schemaProblem(content) ?? idProblem(data) ?? problemIn(steps());
  if (!problem) return { ...data, steps: steps(), id: data.id ?? `ours/${slugOf(basename(path, extname(path)))}` };
  // What an alias stands for has no line of its own, so the alias's is given.
  const lines = problem.path.map((_, index) => lineOf(problem.path.slice(0, index + 1)));
  throw (
    lookalikeIn(text, path) ??
    new UsageError(`${path}:${lines.findLast(Boolean) ?? 1}: ${problem.message.replace(/\.?$/, ".")}`)
  );
}

function parseJson(text: string, path: string): Parsed {
  const file = parseSettings(text);
  return {
    content: contentOf(file, path),
    lineOf(place) {
      const node = file.tree && findNodeAtLocation(file.tree, place);
      return node && file.lineOf(node.parent?.type === "property" ? node.parent : node);
    },
  };
}

const stepSchema = (): Record<"properties" | "dependentSchemas", object> =>
  requireOwn("acp-check/acp-check.scenario.schema.json").$defs.step;

function schemaProblem(content: unknown): Problem | undefined {
  const validate = requireOwn("#dist/scenario-validator.cjs") as ValidateFunction;
  if (validate(content)) return undefined;
  const errors = validate.errors as [ErrorObject, ...ErrorObject[]];
  // A misspelt key is also a missing one, and the first is the better clue.
  const error =
    errors.find(
      ({ keyword, instancePath }) => keyword === "additionalProperties" && instancePath === errors[0].instancePath,
    ) ?? errors[0];
  const path: Path = stepsOf(error.instancePath).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const [owner, last] = [path.at(-2), path.at(-1)];
  const item = owner === "steps" ? "this step" : `this item of ${show(owner)}`;
  const message = sentenceOn(error, typeof last === "number" ? item : last ? show(last) : "the scenario");
  if (error.keyword === "additionalProperties") {
    const key = error.params.additionalProperty;
    const keysHere = `It takes ${Object.keys(error.parentSchema?.properties)
      .filter((name) => name !== "$schema")
      .join(", ")}.`;
    const advice =
      path.length === 0 && Object.hasOwn(stepSchema().properties, key)
        ? `${show(key)} belongs to a step. Indent it under one.`
        : `${message} ${keysHere}`;
    return { path: [...path, key], message: advice };
  }
  const kinds = Object.keys(stepSchema().dependentSchemas);
  if (error.keyword === "required" && kinds.includes(error.params.missingProperty) && owner === "steps")
    return { path, message: `a step needs one of ${kinds.join(", ")}. To add to the step above, remove the "-"` };
  if (error.keyword === "minProperties") return { path, message: "this expects nothing. Give it matches or not" };
  if (error.propertyName !== undefined) {
    const [key, [kind, ...others]] = [error.propertyName, error.params.allowedValues];
    const message = kinds.includes(key)
      ? `a step cannot have both ${kind} and ${key}. Start a new one with "-"`
      : `${show(key)} does not go with ${kind}, which takes ${others.join(", ") || "no other key"}`;
    return { path: [...path, key], message };
  }
  const wantsText =
    error.keyword === "type" && String(error.params.type).includes("string") && !error.parentSchema?.examples;
  return {
    path,
    message:
      wantsText && error.data !== null
        ? `${message} If ${show(error.data, 40)} is meant as text, put it in quotes.`
        : message,
  };
}

function idProblem({ id }: Partial<ScenarioData>): Problem | undefined {
  return id === undefined || isId(id)
    ? undefined
    : { path: ["id"], message: `the id ${show(id)} must have the form family/slug, such as ours/${slugOf(id)}` };
}
