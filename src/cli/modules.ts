import { pathToFileURL } from "node:url";
import { ScenarioStop } from "../driver/context.js";
import type { Scenario } from "../driver/scenario.js";
import type { Rule } from "../judge/rule.js";
import { SEVERITIES } from "../judge/rule-record.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { isObject } from "../support/json.js";

interface Extensions {
  extraScenarios: Scenario[];
  extraRules: Rule[];
}

/** Loads every scenario and rule that the user's modules export, singly or in lists. */
export async function loadModules(paths: string[] = []): Promise<Extensions> {
  const found: Extensions = { extraScenarios: [], extraRules: [] };
  for (const path of paths) {
    const exported = await import(pathToFileURL(path).href).catch((error) => {
      throw new UsageError(`Cannot load the module ${path}: ${reasonOf(error)}`);
    });
    const definitions = [...new Set(Object.values(exported).flat())]
      .filter(isObject)
      .filter(({ id }) => typeof id === "string");
    if (definitions.length === 0) throw new UsageError(`${path} exports no scenario or rule.`);
    for (const definition of definitions) {
      // A fault in the user's code is neither the agent's nor the harness's.
      const blame = (error: unknown): never => {
        throw error instanceof ScenarioStop
          ? error
          : new UsageError(`${definition.id} in ${path} threw: ${reasonOf(error)}`);
      };
      if (typeof definition.run === "function")
        found.extraScenarios.push(guardedScenario(definition as unknown as Scenario, blame));
      else if (isRule(definition)) found.extraRules.push(guardedRule(definition, blame));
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

function guardedScenario(scenario: Scenario, blame: (error: unknown) => never): Scenario {
  return { ...scenario, run: (driver) => (async () => scenario.run(driver))().catch(blame) };
}

function guardedRule(rule: Rule, blame: (error: unknown) => never): Rule {
  const guarded =
    <Input, Output>(task: (input: Input) => Output) =>
    (input: Input): Output => {
      try {
        return task(input);
      } catch (error) {
        return blame(error);
      }
    };
  return {
    ...rule,
    create: guarded((context) =>
      Object.fromEntries(
        Object.entries(rule.create(context)).map(([name, listener]) => [name, guarded(listener as () => void)]),
      ),
    ),
  };
}
