// Where this copy of acp-check is, and the words that start it.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, relative, sep } from "node:path";
import { SYSTEM } from "../machine/system/index.js";
import { requireOwn } from "../support/package.js";

export const NAME = "acp-check";

export const ownFolder = (): string => dirname(requireOwn.resolve("#package"));

const isStartedByAction = (): boolean => process.argv[1]?.endsWith(join("scripts", "action.js")) ?? false;

/** The words that fetch and start this copy on any machine, if npx took it from a git repository. */
export function npxFromGit(folder = ownFolder()): string[] | undefined {
  // npx installs into _npx/<hash>/node_modules, and notes what was asked for in the package.json beside that.
  const manifest = join(folder, "../../package.json");
  if (basename(join(manifest, "../..")) !== "_npx" || !existsSync(manifest)) return undefined;
  const address: string = JSON.parse(readFileSync(manifest, "utf8")).dependencies?.[NAME] ?? "";
  if (!/^(git(\+\w+)?|github|gitlab|bitbucket):/.test(address)) return undefined;
  // In an HTTP address, the user's name too may be a token.
  return ["npx", "--yes", "--allow-git=root", address.replace(/(?<=^git\+https?:\/\/)[^/]*@/, "")];
}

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
