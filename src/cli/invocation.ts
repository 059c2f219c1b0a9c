import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, relative, sep } from "node:path";
import { SYSTEM } from "../machine/system/index.js";
import { isStartedByAction, NAME, npxFromGit, ownFolder } from "./origin.js";

const ownScript = (): string => join(ownFolder(), "bin", `${NAME}.js`);
const leadsTo = (path: string, target: string): boolean => existsSync(path) && realpathSync(path) === target;

/** Whether the project around the current folder has this copy as a dependency, and npx would start it. */
export function isProjectsOwn(): boolean {
  let folder = process.cwd();
  for (; !leadsTo(join(folder, "node_modules", NAME), ownFolder()); folder = dirname(folder))
    if (folder === dirname(folder)) return false;
  return existsSync(join(folder, "node_modules", ".bin", NAME));
}

/** The words with which the user's shell starts this copy from the current folder. */
export function invocation(): string[] {
  // The line will be run on another machine, where the runner's paths mean nothing.
  if (isStartedByAction()) return [NAME];
  // npx and npm scripts add these to PATH, for this run only.
  const PATH = process.env.PATH?.split(delimiter).filter((entry) => !entry.endsWith(join("node_modules", ".bin")));
  const found = SYSTEM.locate(NAME, { PATH: PATH?.join(delimiter) }, ".");
  // On Windows, npm puts a batch file beside the package in place of a link.
  if (found && (leadsTo(found, ownScript()) || leadsTo(join(dirname(found), "node_modules", NAME), ownFolder())))
    return [NAME];
  if (isProjectsOwn()) return ["npx", NAME];
  const near = relative(".", ownScript());
  return npxFromGit() ?? ["node", near.startsWith(`..${sep}`) ? ownScript() : near];
}
