// A setting in which an agent may ask permission, though it does not as it starts.

import type { ToolOverrides } from "../model/tools/kinds.js";
import type { JsonObject } from "../support/json.js";
import { show } from "../support/text.js";

/** One way to set the agent up. With nothing in it, the way in which it starts. */
export interface Setting {
  mode?: string;
  option?: [id: string, value: string | boolean];
  /** For the shell tool. */
  arguments?: JsonObject;
}

export const withArguments = (overrides: ToolOverrides = {}, added: JsonObject | undefined): ToolOverrides =>
  added ? { ...overrides, shell: { ...overrides.shell, arguments: added } } : overrides;

/** Empty for the way in which the agent starts. */
export function inWords({ mode, option, arguments: added }: Setting): string {
  const conditions = [
    mode !== undefined && `in the mode ${show(mode)}`,
    option && `with the option ${show(option[0])} set to ${show(option[1])}`,
    added && `for a command that has ${show(Object.keys(added)[0])}`,
  ];
  return conditions.filter(Boolean).join(", ");
}
