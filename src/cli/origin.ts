// Where this copy of acp-check is, and how it got there.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { requireOwn } from "../support/package.js";

export const NAME = "acp-check";

export const ownFolder = (): string => dirname(requireOwn.resolve("#package"));

export const isStartedByAction = (): boolean => process.argv[1]?.endsWith(join("scripts", "action.js")) ?? false;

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
