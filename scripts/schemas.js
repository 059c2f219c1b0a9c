import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** The definitions of one of the SDK's schemas: "v1/schema", "v1/schema.unstable" or "v2/schema". */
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

/** Every field name, fixed value and method of the protocol. */
export function protocolWords() {
  const words = new Set();
  JSON.stringify(definitionsOf("v1/schema.unstable"), (key, value) => {
    if (key === "properties") for (const name of Object.keys(value)) words.add(name);
    if (["const", "enum", "x-method"].includes(key)) for (const word of [value].flat()) words.add(word);
    return value;
  });
  return [...words];
}
