// What a user is told when a tool is not found among those that the agent offers its model.

import { clip, didYouMean, show } from "./text.js";

const MOST_NAMED = 40;

export function toolList(offered: string[]): string {
  const more = offered.length > MOST_NAMED ? ` and ${offered.length - MOST_NAMED} more` : "";
  return clip(offered.slice(0, MOST_NAMED).join(", "), 1000) + more || "none";
}

/** One line for all the kinds, since a config has each key once. */
export function lineToName(...kinds: string[]): string {
  const entries = kinds.map((kind) => `${show(kind)}: { "name": "<its ${kind} tool>" }`);
  return `"modelTools": { ${entries.join(", ")} }`;
}

export const howToName = (kinds: string[], offered: string[]): string =>
  `It offers ${toolList(offered)}. If it has such a tool among them, add to the config: ${lineToName(...kinds)}`;

export const misnamed = (kind: string, name: string, offered: string[]): string =>
  `"modelTools" names ${show(name)} as the ${kind} tool, but the agent does not offer it, so nothing that needs that tool was checked.${didYouMean(name, offered)} It offers ${toolList(offered)}.`;
