import { existsSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import type { Scenario } from "../drive/scenario.js";
import { readScenarioFile } from "../drive/steps/read-file.js";
import { scenarioOf } from "../drive/steps/scenario.js";
import { isSnapshot } from "../support/earlier-output.js";
import { UsageError } from "../support/errors.js";
import { groupBy } from "../support/lists.js";

const ignore = ["**/node_modules/**", "**/acp-check.config.json"];

/** A path that is there is taken as it is, whatever characters it has. */
function filesAt(pattern: string, folder: string): string[] {
  const path = resolve(folder, pattern);
  if (existsSync(path) && !statSync(path).isDirectory()) return [path];
  const found = existsSync(path)
    ? globSync("**/*.{yaml,yml,json,jsonc}", { cwd: path, absolute: true, ignore })
    : globSync(pattern, { cwd: folder, absolute: true, ignore, expandDirectories: false });
  // A snapshot is YAML too, and may be kept beside the scenarios.
  const files = found.filter((file) => !isSnapshot(file));
  if (files.length === 0) throw new UsageError(`There is no scenario file at ${pattern}.`);
  return files.sort();
}

/** Files, folders or globs, which are relative to `folder`. */
interface Places {
  patterns: string[] | undefined;
  folder?: string;
}

/** Each file once. */
export function scenarioPaths(...lists: Places[]): string[] {
  const paths = lists.flatMap(({ patterns = [], folder = "." }) =>
    patterns.flatMap((pattern) => filesAt(pattern, resolve(folder))),
  );
  return [...groupBy(paths, (path) => realpathSync(path)).values()].map(([path = ""]) => {
    const near = relative(".", path);
    return near.startsWith("..") ? path : near;
  });
}

export function loadScenarioFiles(...lists: Places[]): Scenario[] {
  const scenarios = scenarioPaths(...lists).map((file) => ({
    ...scenarioOf(readScenarioFile(file)),
    file,
    isUsers: true,
  }));
  for (const [id, [first, second]] of groupBy(scenarios, (scenario) => scenario.id))
    if (second)
      throw new UsageError(`${first?.file} and ${second.file} both have the id ${id}. Give one another "id".`);
  return scenarios;
}
