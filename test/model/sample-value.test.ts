import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { inlineRefs, propertiesOf, sampleOf, typeOf, withoutNull } from "../../src/model/tools/sample-value.js";

const STRING = { type: "string" };
const NULL = { type: "null" };
const objectOf = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const ENTRY = objectOf({ text: STRING, status: { enum: ["pending", "done"] } });
const SAMPLE_ENTRY = { text: "x", status: "pending" };

test.each([
  ["$defs", { ...objectOf({ a: { $ref: "#/$defs/Entry" } }), $defs: { Entry: ENTRY } }, { a: SAMPLE_ENTRY }],
  ["a reference at the root", { $ref: "#/definitions/Entry", definitions: { Entry: ENTRY } }, SAMPLE_ENTRY],
  ["a reference to a sibling", objectOf({ a: { type: "integer" }, b: { $ref: "#/properties/a" } }), { a: 1, b: 1 }],
  ["an escaped name", { $ref: "#/$defs/a~1b%20c", $defs: { "a/b c": STRING } }, "x"],
  ["allOf", { allOf: [ENTRY, objectOf({ on: { type: "boolean" } })] }, { ...SAMPLE_ENTRY, on: false }],
  [
    "a field that allOf refines",
    { allOf: [objectOf({ n: { type: "integer" } }), { properties: { n: { minimum: 5 } } }] },
    { n: 5 },
  ],
  ["a list of types", objectOf({ a: { type: ["string", "null"] } }), { a: null }],
  ["anyOf with null", objectOf({ a: { anyOf: [STRING, NULL] } }), { a: null }],
  ["oneOf with null", objectOf({ a: { oneOf: [STRING, NULL] } }), { a: null }],
  ["nullable", objectOf({ a: { ...STRING, nullable: true } }), { a: null }],
  ["an enum that rules null out", objectOf({ a: { type: ["string", "null"], enum: ["b"] } }), { a: "b" }],
  ["a nullable whole", { anyOf: [NULL, ENTRY] }, SAMPLE_ENTRY],
  ["fields named like keywords", objectOf({ definitions: STRING, allOf: STRING }), { definitions: "x", allOf: "x" }],
  [
    "a recursive schema",
    objectOf({ parent: { anyOf: [{ $ref: "#" }, NULL] }, children: { type: "array", items: { $ref: "#" } } }),
    { parent: null, children: [] },
  ],
])("a sample fits %s", (_, schema, sample) => {
  expect(sampleOf(schema, "x")).toEqual(sample);
  expect(new Ajv({ strict: false }).validate(schema, sample)).toBe(true);
});

test("a part of an inlined schema can be read alone, through a nullable wrapper", () => {
  const list = { type: "array", items: { $ref: "#/$defs/Entry" } };
  const { todos } = propertiesOf(
    inlineRefs({ ...objectOf({ todos: { anyOf: [list, NULL] } }), $defs: { Entry: ENTRY } }),
  );
  expect(typeOf(todos)).toBe("array");
  expect(withoutNull(todos).items).toEqual(ENTRY);
  expect(propertiesOf({ oneOf: [NULL, ENTRY] })).toEqual(ENTRY.properties);
  expect(typeOf({ type: ["null", "STRING"] })).toBe("string");
});

test.each(["#/$defs/missing", "other.json#/a", "#/%", "#/constructor"])("the reference %s is dropped", ($ref) => {
  expect(inlineRefs({ items: { $ref, description: "kept" } })).toEqual({ items: { description: "kept" } });
});

test("a tool with no schema still has none", () => {
  expect(inlineRefs(undefined)).toBeUndefined();
});

test("definitions that stand for billions of schemas give a small one", () => {
  const level = (depth) =>
    objectOf(Object.fromEntries([..."abcdefghijklmnopqrst"].map((name) => [name, { $ref: `#/$defs/${depth + 1}` }])));
  const $defs = Object.fromEntries(Array.from({ length: 12 }, (_, depth) => [depth, level(depth)]));
  expect(JSON.stringify(inlineRefs({ $ref: "#/$defs/0", $defs })).length).toBeLessThan(200_000);
});
