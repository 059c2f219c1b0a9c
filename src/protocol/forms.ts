import { dig, type JsonObject, objectOr, objectsAt, stringsIn } from "../support/json.js";

const FIELDS_READ = 100;

/** The fields of an `elicitation/create`. */
export function fieldsOfForm({
  requestedSchema,
}: JsonObject): { name: string; field: JsonObject; isRequired: boolean }[] {
  const required = stringsIn(dig(requestedSchema, "required"));
  return Object.entries(objectOr(dig(requestedSchema, "properties")))
    .slice(0, FIELDS_READ)
    .map(([name, field]) => ({ name, field: objectOr(field), isRequired: required.includes(name) }));
}

/** The values of which one, or for a list several, may be chosen. */
export function choicesOfField(field: JsonObject): string[] {
  const holder = field.type === "array" ? objectOr(field.items) : field;
  const titled = [...objectsAt(holder, "oneOf"), ...objectsAt(holder, "anyOf")];
  return stringsIn([holder.enum, titled.map((option) => option.const)]);
}
