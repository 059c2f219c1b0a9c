// What a request allows or demands of the model's calls, in any dialect.
import { dig, type JsonObject, stringAt, stringsIn } from "../../support/json.js";

export interface ToolChoice {
  /** `any` demands a call, and `one` a call of one certain tool. */
  mode: "auto" | "none" | "any" | "one";
  /** The only tools that may be called, if the request names them. */
  names?: string[];
  isSerial: boolean;
}

const MODES: [RegExp, ToolChoice["mode"]][] = [
  [/^none$/i, "none"],
  [/^(any|required)$/i, "any"],
  [/^(function|tool|custom)$/, "one"],
];

export function toolChoiceOf(body: JsonObject): ToolChoice {
  const given =
    body.tool_choice ??
    dig(body, "generation_config", "tool_choice") ??
    dig(body, "toolConfig", "functionCallingConfig") ??
    dig(body, "tool_config", "function_calling_config");
  const choice = dig(given, "allowed_tools") ?? given;
  const bedrock = Object.keys(dig(body, "toolConfig", "toolChoice") ?? {})[0];
  const word = stringAt(choice, "mode") ?? stringAt(choice, "type") ?? (typeof choice === "string" ? choice : bedrock);
  const allowed = dig(choice, "tools") ?? dig(choice, "allowedFunctionNames") ?? dig(choice, "allowed_function_names");
  const names = stringsIn(allowed);
  return {
    mode: MODES.find(([words]) => words.test(word ?? ""))?.[1] ?? "auto",
    names: names.length > 0 ? names : undefined,
    isSerial: body.parallel_tool_calls === false || dig(choice, "disable_parallel_tool_use") === true,
  };
}
