import { createRequire } from "node:module";

/** Reaches the package's own files through its `imports`, which works from the source and from the bundle. */
export const requireOwn: NodeJS.Require = createRequire(import.meta.url);

export function builtFile(name: string): string {
  return requireOwn.resolve(`#dist/${name}`);
}

/** The package and release whose schemas the validators were built from. */
export function schemaRelease(): string {
  const name = "@agentclientprotocol/sdk";
  return `${name} ${(requireOwn("#package") as { dependencies: Record<string, string> }).dependencies[name]}`;
}

export function ownVersion(): string {
  return (requireOwn("#package") as { version: string }).version;
}
