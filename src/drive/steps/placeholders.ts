import { pathToFileURL } from "node:url";
import { SYSTEM } from "../../machine/system/index.js";
import { isObject, mapStrings } from "../../support/json.js";
import { lineFor } from "../../support/text.js";
import type { Driver } from "../driver.js";
import { asPattern } from "./patterns.js";

const NAMES = "cwd|sessionId|mark|textPrompt|longPrompt";
const PLACEHOLDER = new RegExp(`\\{(\\{(?:${NAMES})\\})\\}|\\{(${NAMES})\\}`, "g");
/** The keys whose text is a line for a shell: the step's own, and the usual argument of a tool that is called by name. */
const COMMAND_KEY = /^(shell|command|cmd)$/;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

/** The workspace's path has a space in it, so it is written as the text before it demands. */
function pathAfter(before: string, cwd: string, isCommand: boolean): string {
  if (before.endsWith("file://")) return pathToFileURL(cwd).pathname;
  return isCommand && !/['"]/.test(before.replace(QUOTED, "")) ? lineFor(SYSTEM.name, [cwd]) : cwd;
}

export type Filling = Pick<Driver, "cwd" | "servesModel" | "mark" | "prompts">;

/** Fills in `{cwd}` and the like in every text of a step. `{{cwd}}` stands for the characters `{cwd}`. In a pattern, a value matches only itself. */
export function filledIn<Value>(value: Value, driver: Filling, sessionId = "", hasPatterns = false): Value {
  const values: Record<string, (before: string, isCommand: boolean) => string> = {
    cwd: (before, isCommand) => pathAfter(before, driver.cwd, isCommand),
    sessionId: () => sessionId,
    // Only the scripted model shows where marks go, so a real one gets none.
    mark: () => (driver.servesModel ? `(${driver.mark()})` : ""),
    textPrompt: () => driver.prompts.text,
    longPrompt: () => driver.prompts.long,
  };
  const fill = (text: string, isCommand = false, written = String as (value: string) => string): string =>
    (driver.servesModel ? text : text.replaceAll(" {mark}", "")).replace(
      PLACEHOLDER,
      (_, literal, name, index, whole) => written(literal ?? values[name]?.(whole.slice(0, index), isCommand)),
    );
  const filled = (item: unknown, key = ""): unknown => {
    if (hasPatterns && key === "matches" && typeof item === "string") return fill(item, false, asPattern);
    // Only `shell` takes a list of whole lines. Any other holds a program's words.
    if (Array.isArray(item)) return item.map((entry) => filled(entry, key === "shell" ? key : ""));
    if (!isObject(item)) return mapStrings(item, (text) => fill(text, COMMAND_KEY.test(key)));
    return Object.fromEntries(Object.entries(item).map(([name, entry]) => [fill(name), filled(entry, name)]));
  };
  return filled(value) as Value;
}

export const withoutPlaceholders = (text: string): string => text.replace(PLACEHOLDER, "x");

/** Foreign text, written so that none of it is filled in. */
export const asLiteral = (text: string): string => text.replace(new RegExp(`\\{(?:${NAMES})\\}`, "g"), "{$&}");
