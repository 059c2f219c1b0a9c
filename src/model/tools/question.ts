import { dig, isObject } from "../../support/json.js";
import type { OfferedTool } from "../request.js";
import type { NamedCall } from "../step.js";
import { inlineRefs, propertiesOf, requiredIn, sampleOf, typeOf, withoutNull } from "./sample-value.js";

const ASKS_USER = /^(ask_?(the_?)?(user|human|followup)?_?(questions?)?|questions?|request_?user_?input)$/i;
const CHOICES = /^(options|choices|suggestions|answers)$/i;
const DEEPEST = 4;

/** The required arguments, with one question, and a list of the choices wherever there can be one. */
function filled(wrapped: unknown, text: string, choices: string[], depth = 0): unknown {
  const schema = withoutNull(wrapped);
  if (depth < DEEPEST && typeOf(schema) === "array") return [filled(dig(schema, "items"), text, choices, depth + 1)];
  if (depth >= DEEPEST || typeOf(schema) !== "object") return sampleOf(schema, text);
  const fields = Object.entries(propertiesOf(schema)).flatMap(([name, field]): [string, unknown][] => {
    if (CHOICES.test(name) && typeOf(field) === "array")
      return [[name, choices.map((choice) => filled(dig(withoutNull(field), "items"), choice, [], depth + 1))]];
    return requiredIn(schema).includes(name) ? [[name, filled(field, text, choices, depth + 1)]] : [];
  });
  return Object.fromEntries(fields);
}

/** A call of the tool with which a model asks the user, if there is one. */
export function questionCall(offered: OfferedTool[], choices: string[]): NamedCall | undefined {
  const tool = offered.find(({ name }) => ASKS_USER.test(name));
  const input = tool && filled(inlineRefs(tool.parameters), "Which one?", choices);
  return tool && isObject(input) ? { name: tool.name, arguments: input } : undefined;
}
