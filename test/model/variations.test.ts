import { expect, test } from "vitest";
import { variedCall } from "../../src/model/tools/variations.js";

const tool = (name, required, types) => ({
  name,
  parameters: {
    required,
    properties: Object.fromEntries(
      Object.entries(types).map(([key, type]) => [key, typeof type === "string" ? { type } : type]),
    ),
  },
});
const TOOLS = [
  tool("read", ["path"], { path: "string", offset: "integer", limit: { type: "number", minimum: 10 } }),
  tool("grep", ["pattern"], { pattern: "string", path: "string", exact: { type: "boolean", default: true } }),
  tool("ls", [], {}),
  tool("update_plan", ["steps"], {
    steps: { type: "array", items: { type: "object", ...tool("", ["content"], { content: "string" }).parameters } },
  }),
];
const argumentsOf = (variation) => variedCall(variation, TOOLS, {}, "/w").map((call) => call.arguments);

test.for([
  [{ kind: "read", values: ["a"], optional: "numbers" }, [{ path: "a", offset: 2, limit: 10 }]],
  [{ kind: "read", values: ["a"], optional: "numbers as text" }, [{ path: "a", offset: "2", limit: "2" }]],
  [{ kind: "read", values: ["a"], optional: "nulls" }, [{ path: "a", offset: null, limit: null }]],
  [{ kind: "plan", status: "odd" }, [{ steps: [{ content: "Think it over", status: "odd" }] }]],
  [{ kind: "plan" }, [{ steps: [null] }]],
  [{ name: "grep", text: "x", folder: "/w/sub" }, [{ pattern: "x", path: "/w/sub" }]],
  [{ name: "grep", text: "x", optional: "switches" }, [{ pattern: "x", exact: false }]],
])("%j fills the arguments that the tool has for it", ([variation, calls]) => {
  expect(argumentsOf(variation)).toEqual(calls);
});

test.for([
  { kind: "read", values: ["a"], optional: "switches" },
  { kind: "edit", values: ["a", "b", "c"], optional: "switches" },
  { name: "ls", text: "x", folder: "/w/sub" },
])("%j is no call, since no tool takes that", (variation) => {
  expect(argumentsOf(variation)).toEqual([]);
});
