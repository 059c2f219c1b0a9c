// A snapshot's facts as one value, and the places in it.
import type { ClientName } from "../../client/profiles/names.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { isObject } from "../../support/json.js";
import type { Facts } from "./facts.js";

export type Tree = { [key: string]: Facts };

/** The keys and indexes that lead to a place. */
export type Path = (string | number)[];

export const V2 = "v2";

export const CLIENTS = "clients";

/** The facts of one client in one version have a part of the file to themselves. */
export interface Part {
  version: ProtocolVersion;
  client: ClientName;
}

export function rootOf({ version, client }: Part): string[] {
  if (client !== "desktop") return [CLIENTS, client];
  return version === 1 ? [] : [V2];
}

export const isTree = (facts: Facts | undefined): facts is Tree => isObject(facts);

/** A tool may be called `constructor`. */
const childOf = (facts: Facts | undefined, key: string): Facts | undefined =>
  isTree(facts) && Object.hasOwn(facts, key) ? facts[key] : undefined;

export const factsAt = (facts: Facts | undefined, path: string[]): Facts | undefined => path.reduce(childOf, facts);

/** The same in every locale. */
export const sortedKeys = (...trees: (Facts | undefined)[]): string[] =>
  [...new Set(trees.filter(isTree).flatMap(Object.keys))].sort();

/** A copy with other facts at one place. A map that this leaves empty goes too. */
export function withFacts(
  tree: Facts | undefined,
  [key, ...rest]: string[],
  facts: Facts | undefined,
): Facts | undefined {
  if (key === undefined) return facts;
  const child = withFacts(childOf(tree, key), rest, facts);
  const entries = Object.entries(isTree(tree) ? tree : {}).filter(([name]) => name !== key);
  if (child !== undefined) entries.push([key, child]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Equal for equal facts, whatever the order of their keys. */
export function identityOf(facts: Facts | undefined): string {
  if (Array.isArray(facts)) return `[${facts.map(identityOf)}]`;
  if (!isTree(facts)) return JSON.stringify(facts) ?? "";
  return `{${sortedKeys(facts).map((key) => `${JSON.stringify(key)}:${identityOf(facts[key])}`)}}`;
}

export function countFacts(facts: Facts | undefined): number {
  if (typeof facts !== "object") return facts === undefined ? 0 : 1;
  return Math.max(
    1,
    Object.values(facts).reduce<number>((sum, inner) => sum + countFacts(inner), 0),
  );
}
