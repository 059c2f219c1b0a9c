import { expect, test } from "vitest";
import type { Message, Part } from "../../src/model/request.js";
import { tokensOfRequest } from "../../src/model/tokens.js";

const user = (part: Part): Message => ({ role: "user", parts: [part] });
const countOf = (...parts: Part[]): number => tokensOfRequest({ tools: [], messages: parts.map(user) });

test("a request counts for a token in four bytes of its messages and tools", () => {
  const text = "word".repeat(1000);
  expect(countOf({ kind: "text", text }, { kind: "result", text })).toBe(2006);
  expect(tokensOfRequest({ tools: [{ name: "grep", description: text, parameters: {} }], messages: [] })).toBe(1005);
});

test("an attachment counts the same whatever its bytes", () => {
  expect(countOf({ kind: "image", data: "A".repeat(4_000_000) })).toBe(countOf({ kind: "image", data: "AAAA" }));
});
