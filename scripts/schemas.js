import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** The definitions of one of the SDK's schemas: "v1/schema", "v2/schema.unstable" and so on. */
export function definitionsOf(name) {
  return structuredClone(require(`@agentclientprotocol/sdk/schema/${name}.json`).$defs);
}

/** The definitions that describe a method's params or result, keyed as "<sender> <kind> <method>". */
export function methodDefinitions(definitions) {
  const found = {};
  for (const [name, definition] of Object.entries(definitions)) {
    const kind = /(Request|Response|Notification)$/.exec(name)?.[1].toLowerCase();
    if (!kind || !definition["x-method"]) continue;
    // `x-side` is the side that handles the method, so it sends the response and receives the rest.
    const handlers = ["agent", "client"].includes(definition["x-side"]) ? [definition["x-side"]] : ["agent", "client"];
    for (const handler of handlers) {
      const sender = (kind === "response") === (handler === "agent") ? "agent" : "client";
      found[`${sender} ${kind} ${definition["x-method"]}`] = name;
    }
  }
  return found;
}

/** The field by which the branches of a union of objects are told apart. v2 declares none, and leaves its unions open. */
export function tagOf({ anyOf = [] }) {
  const tag = Object.entries(anyOf[0]?.properties ?? {}).find(([, property]) => "const" in property)?.[0];
  return tag && anyOf.every(({ properties }) => properties?.[tag]) ? tag : undefined;
}

/** Whether a definition lists some values, and then allows any other of their type. */
export const isOpenEnum = ({ anyOf = [] }) =>
  anyOf.length > 1 && anyOf.every((branch, index) => "const" in branch === index < anyOf.length - 1);

/** Every field name, fixed value and method of the protocol. */
export function protocolWords() {
  const words = new Set();
  JSON.stringify([definitionsOf("v1/schema.unstable"), definitionsOf("v2/schema.unstable")], (key, value) => {
    if (key === "properties") for (const name of Object.keys(value)) words.add(name);
    if (["const", "enum", "x-method"].includes(key)) for (const word of [value].flat()) words.add(word);
    return value;
  });
  return [...words];
}
