import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";

/** The scenario files of the default suite, by id. Parsed here so that no run has to load a YAML parser for them. */
export function builtInSteps() {
  const scenarios = readdirSync("suites/steps").map((name) => parse(readFileSync(`suites/steps/${name}`, "utf8")));
  return Object.fromEntries(scenarios.map((scenario) => [scenario.id, scenario]));
}
