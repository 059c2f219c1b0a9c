import { expect, test } from "vitest";
import { answerMcp } from "../../src/stubs/mcp/answer.js";

const STATELESS = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };

test("a client of revision 2026-07-28 can discover the server and list its tools", () => {
  const discover = { id: 1, method: "server/discover", params: STATELESS };
  const cacheable = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
  expect(answerMcp(discover).result).toMatchObject({
    ...cacheable,
    supportedVersions: ["2026-07-28"],
    capabilities: { tools: {} },
  });
  expect(answerMcp({ id: 2, method: "tools/list", params: STATELESS }).result).toMatchObject({
    ...cacheable,
    tools: [{ name: "ping" }],
  });
  expect(showsConnection(discover)).toBe(true);
});

test("an earlier client gets none of the later fields", () =>
  expect(JSON.stringify(answerMcp({ id: 1, method: "ping" }).result)).toBe("{}"));
