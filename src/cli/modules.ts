import nodeModule, { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Scenario } from "../drive/scenario.js";
import type { Rule } from "../judge/engine/rule.js";
import { SEVERITIES } from "../judge/engine/severity.js";
import { ORIGINS } from "../run/own-code.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { isObject } from "../support/json.js";
import { builtFile } from "../support/package.js";
import type { Choices } from "./config.js";
import { resolve } from "./own-package-hook.js";

interface Extensions {
  extraScenarios: Scenario[];
  extraRules: Rule[];
}

function findsOwnPackage(path: string): boolean {
  try {
    return Boolean(createRequire(path).resolve("acp-check"));
  } catch {
    return false;
  }
}

let isLent = false;

/** A project that runs a global install, or one of npx's, has no acp-check for its modules to import. */
function lendOwnPackage(): void {
  if (isLent) return;
  isLent = true;
  // Node has this from 22.15 on, and from 26 on it warns of the other.
  const { registerHooks } = nodeModule as { registerHooks?(hooks: { resolve: typeof resolve }): void };
  if (registerHooks) registerHooks({ resolve });
  else nodeModule.register(pathToFileURL(builtFile("own-package-hook.js")));
}

/** Loads every scenario and rule that the user's modules export, singly or in lists. */
export async function loadModules(paths: string[] = []): Promise<Extensions> {
  const found: Extensions = { extraScenarios: [], extraRules: [] };
  if (!paths.every(findsOwnPackage)) lendOwnPackage();
  for (const path of paths) {
    const exported = await import(pathToFileURL(path).href).catch((error) => {
      throw new UsageError(`Cannot load the module ${path}: ${reasonOf(error)}`);
    });
    const definitions = [...new Set(Object.values(exported).flat())]
      .filter(isObject)
      .filter(({ id }) => typeof id === "string");
    if (definitions.length === 0) throw new UsageError(`${path} exports no scenario or rule.`);
    for (const definition of definitions) {
      ORIGINS.set(definition, path);
      if (typeof definition.run === "function") found.extraScenarios.push(definition as unknown as Scenario);
      else if (isRule(definition)) found.extraRules.push(definition);
      else
        throw new UsageError(
          `${definition.id} in ${path} needs either run, or create with a severity (${SEVERITIES.join(", ")}) and a fix.`,
        );
    }
  }
  return found;
}

function isRule(definition: object): definition is Rule {
  const { create, severity, fix } = definition as Rule;
  return typeof create === "function" && SEVERITIES.includes(severity) && typeof fix === "string";
}

/** The scenarios of the config's files and the flags'. */
export async function scenarioFilesOf({ scenarios, scenario, folder }: Choices): Promise<Scenario[]> {
  if (!scenarios && !scenario) return [];
  const { loadScenarioFiles } = await import("../run/scenario-files.js");
  return loadScenarioFiles({ patterns: scenarios, folder }, { patterns: scenario });
}
