// Reads the rolled-up declaration file, whose layout is regular: a member is a line that is indented once.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const DECLARATIONS = readFileSync(join(import.meta.dirname, "../../dist/index.d.ts"), "utf8");

/** Without the comments, and without what they mark as deprecated. */
const CURRENT = DECLARATIONS.replace(/^ *\/\*\* @deprecated.*\n.*\n/gm, "").replace(/\/\*\*.*?\*\//gs, "");

export const CURRENT_EXPORTS = [...CURRENT.matchAll(/^export (?:declare \w+|\{) (\w+)/gm)].map(([, name]) => name);

export function membersOf(type) {
  const body = new RegExp(`^export declare interface ${type}\\b.*\\{\\n([^]*?)^\\}`, "m").exec(CURRENT)?.[1];
  if (!body) throw new Error(`There is no interface ${type}.`);
  return [...body.matchAll(/^ {4}(?:readonly )?(\w+).*/gm)].map(([line, name]) => ({ name, line }));
}

/** The interfaces that a file of the source declares. */
export const interfacesIn = (path) =>
  [...readFileSync(join(import.meta.dirname, "../..", path), "utf8").matchAll(/^export interface (\w+)/gm)].map(
    ([, name]) => name,
  );

/** The types of what a rule is shown, but for those that are deprecated. */
export const VIEWS = ["conversation", "listeners", "trace"]
  .flatMap((file) => interfacesIn(`src/api/${file}.ts`))
  .filter((name) => name !== "Listeners" && CURRENT_EXPORTS.includes(name));
