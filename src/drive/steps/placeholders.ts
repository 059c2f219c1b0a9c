import { mapStrings } from "../../support/json.js";
import type { Driver } from "../driver.js";

const NAMES = "cwd|sessionId|mark|textPrompt|longPrompt";
const PLACEHOLDER = new RegExp(`\\{(\\{(?:${NAMES})\\})\\}|\\{(${NAMES})\\}`, "g");

/** Fills in `{cwd}` and the like in every text of a step. `{{cwd}}` stands for the characters `{cwd}`. */
export function filledIn<Value>(value: Value, driver: Driver, sessionId = ""): Value {
  const values: Record<string, () => string> = {
    cwd: () => driver.cwd,
    sessionId: () => sessionId,
    // Only the scripted model shows where marks go, so a real one gets none.
    mark: () => (driver.servesModel ? `(${driver.mark()})` : ""),
    textPrompt: () => driver.prompts.text,
    longPrompt: () => driver.prompts.long,
  };
  const fill = (text: string): string =>
    (driver.servesModel ? text : text.replaceAll(" {mark}", "")).replace(
      PLACEHOLDER,
      (_, literal, name) => literal ?? values[name]?.(),
    );
  return mapStrings(value, fill) as Value;
}

/** Foreign text, written so that none of it is filled in. */
export const asLiteral = (text: string): string => text.replace(new RegExp(`\\{(?:${NAMES})\\}`, "g"), "{$&}");
