// What is unusual in a tool's schema. A value is the place where it first occurs, as a JSON pointer.
import { dig, isObject, type JsonObject, objectsAt } from "../../support/json.js";
import type { Form } from "../../trace/outline.js";
import { camelCase, isAbsent, jsonText } from "./values.js";

const DEPTH_READ = 30;
const JSON_TYPES: unknown[] = ["object", "array", "string", "number", "integer", "boolean", "null"];

/** The fields of Gemini's `Schema`, and then those that some versions of the API may take as well. */
const GEMINI_KEYWORDS = new Set(
  `anyOf default description enum example format items maximum maxItems maxLength maxProperties minimum minItems
  minLength minProperties nullable pattern properties propertyOrdering required title type
  additionalProperties allOf defs $defs not oneOf prefixItems ref $ref`.split(/\s+/),
);

type Place = [pointer: string, schema: JsonObject];

/** The schema and those inside it, outermost first. */
function placesIn(root: unknown): Place[] {
  const levels: Place[][] = [isObject(root) ? [["#", root]] : []];
  while (levels.length < DEPTH_READ && levels.at(-1)?.length) levels.push(levels.at(-1)?.flatMap(placesUnder) ?? []);
  return levels.flat();
}

function placesUnder([pointer, schema]: Place): Place[] {
  const inner: [string, unknown][] = [
    ...Object.entries(isObject(schema.properties) ? schema.properties : {}).map(([name, value]): [string, unknown] => [
      `properties/${name.slice(0, 60)}`,
      value,
    ]),
    ["items", schema.items],
    ...objectsAt(schema, "anyOf").map((value, index): [string, unknown] => [`anyOf/${index}`, value]),
  ];
  return inner.flatMap(([key, value]): Place[] => (isObject(value) ? [[`${pointer}/${key}`, value]] : []));
}

/** The first place for which `keywordOf` names a keyword, with that keyword. */
function firstKeyword(places: Place[], keywordOf: (schema: JsonObject) => string | undefined): string | undefined {
  const [pointer, schema] = places.find(([, schema]) => keywordOf(schema) !== undefined) ?? [];
  return schema && `${pointer}/${keywordOf(schema)}`;
}

/** The type at the root, or `absent`, unless it is `object`. */
export function oddRootType(schema: unknown): string | undefined {
  const type = dig(schema, "type");
  if (type === "object") return undefined;
  return isAbsent(type) ? "absent" : jsonText(type);
}

function looseKeyword({ type, properties, required, additionalProperties }: JsonObject): string | undefined {
  if (type !== "object") return undefined;
  if (additionalProperties !== false) return "additionalProperties";
  const listed = new Set(Array.isArray(required) ? required : []);
  return isObject(properties) && Object.keys(properties).some((name) => !listed.has(name)) ? "required" : undefined;
}

/** Only the usual slips: older drafts' forms, and another language's names for types. */
function non2020Keyword({ type, required, items, exclusiveMinimum, exclusiveMaximum }: JsonObject): string | undefined {
  if (type !== undefined && ![type].flat().every((name) => JSON_TYPES.includes(name))) return "type";
  if (typeof required === "boolean") return "required";
  if (Array.isArray(items)) return "items";
  if (typeof exclusiveMinimum === "boolean") return "exclusiveMinimum";
  return typeof exclusiveMaximum === "boolean" ? "exclusiveMaximum" : undefined;
}

export function openAiSchemaFacts(schema: unknown, strict: unknown): Form {
  const places = placesIn(schema);
  return {
    rootType: isObject(schema) && Object.keys(schema).length > 0 ? oddRootType(schema) : undefined,
    arrayWithoutItems: places.find(([, { type, items }]) => type === "array" && items === undefined)?.[0],
    looseThoughStrict: strict === true ? firstKeyword(places, looseKeyword) : undefined,
  };
}

export function anthropicSchemaFacts(schema: unknown): Form {
  return {
    rootType: oddRootType(schema),
    rootCombinator: ["oneOf", "allOf", "anyOf"].find((keyword) => isObject(schema) && keyword in schema),
    notDraft2020: firstKeyword(placesIn(schema), non2020Keyword),
  };
}

export function geminiSchemaFacts(schema: unknown): Form {
  return {
    foreignKeyword: firstKeyword(placesIn(schema), (inner) =>
      Object.keys(inner).find((keyword) => !GEMINI_KEYWORDS.has(camelCase(keyword))),
    ),
  };
}
