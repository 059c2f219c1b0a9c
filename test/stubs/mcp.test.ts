import { expect, test } from "vitest";
import { answerMcp, factsIn } from "../../src/stubs/mcp/answer.js";

const MARKS = { tool: "acp-check-canary-00000001", result: "acp-check-canary-00000002" };
const STATELESS = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };

test("a client of revision 2026-07-28 can discover the server and list its tools", () => {
  const discover = { id: 1, method: "server/discover", params: STATELESS };
  const cacheable = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
  expect(answerMcp(discover).result).toMatchObject({
    ...cacheable,
    supportedVersions: ["2026-07-28"],
    capabilities: { tools: {} },
  });
  expect(answerMcp({ id: 2, method: "tools/list", params: STATELESS }, MARKS).result).toMatchObject({
    ...cacheable,
    tools: [{ name: MARKS.tool }, { name: "ping" }],
  });
  expect(factsIn(discover)).toEqual(["initialized"]);
});

test("an earlier client gets none of the later fields", () =>
  expect(JSON.stringify(answerMcp({ id: 1, method: "ping" }).result)).toBe("{}"));

test("a call is noted by the mark in its query, and answered with the server's own", () => {
  const call = {
    id: 1,
    method: "tools/call",
    params: { name: MARKS.tool, arguments: { query: "acp-check-canary-00000003" } },
  };
  expect(factsIn(call)).toEqual(["acp-check-canary-00000003"]);
  expect(answerMcp(call, MARKS).result.content).toEqual([{ type: "text", text: `Found: ${MARKS.result}` }]);
});
