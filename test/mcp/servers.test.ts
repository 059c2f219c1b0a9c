import { describe, expect, onTestFinished, test } from "vitest";
import { McpResponder } from "../../src/machine/mcp/answer.js";
import { factsIn, lineOf } from "../../src/machine/mcp/facts.js";
import { mcpStub } from "../../src/machine/mcp/servers.js";
import { TOOL_SETS } from "../../src/machine/mcp/tools.js";

const MARKS = { tool: "acp-check-canary-00000001", result: "acp-check-canary-00000002" };
const QUERY = "acp-check-canary-00000003";

const rpc = (method, params = {}, id = 1) => ({ jsonrpc: "2.0", id, method, params });
const hello = (changes = {}) =>
  rpc("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "a", version: "1" },
    ...changes,
  });
const stateless = (method, params = {}, revision = "2026-07-28") =>
  rpc(method, {
    ...params,
    _meta: { "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {} },
  });
const calling = (name) => ({ name, arguments: { query: QUERY } });

function responding({ isRich = false } = {}) {
  const [lines, pushed] = [[], []];
  const note = (fact, detail) => lines.push(lineOf(fact, detail));
  const responder = new McpResponder(
    TOOL_SETS[isRich ? "rich" : "plain"](MARKS),
    note,
    isRich ? (message) => pushed.push(message) : undefined,
  );
  return { responder, pushed, ask: (message) => responder.answer(message), facts: () => factsIn(lines) };
}

describe("on any transport", () => {
  test("a client of revision 2026-07-28 can discover the server and list its tools", () => {
    const { ask, facts } = responding();
    const cacheable = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    expect(ask(stateless("server/discover")).result).toMatchObject({ ...cacheable, supportedVersions: ["2026-07-28"] });
    expect(facts().state).toBe("initialized");
    expect(ask(stateless("tools/list")).result).toMatchObject({
      ...cacheable,
      tools: [{ name: MARKS.tool }, { name: "ping" }],
    });
  });

  test("an earlier client gets none of the later fields", () =>
    expect(JSON.stringify(responding().ask(rpc("ping")).result)).toBe("{}"));

  test("a call is noted by the mark in its query, and answered with the server's own", () => {
    const { ask, facts } = responding();
    expect(ask(rpc("tools/call", calling(MARKS.tool))).result.content).toEqual([
      { type: "text", text: `Found: ${MARKS.result}` },
    ]);
    expect(facts().called).toEqual([QUERY]);
  });

  test.each([
    ["2024-11-05", "2024-11-05"],
    ["1999-01-01", "2025-11-25"],
  ])("an offer of %s is answered with %s", (protocolVersion, due) =>
    expect(responding().ask(hello({ protocolVersion })).result.protocolVersion).toBe(due),
  );

  test.each([
    ["a name with the agent's own prefix", rpc("tools/call", calling(`mcp__stdio__${MARKS.tool}`)), -32602],
    ["an initialize with no version", hello({ protocolVersion: undefined }), -32602],
    ["an initialize with no clientInfo", hello({ clientInfo: undefined }), -32602],
    ["an unknown version in _meta", stateless("tools/list", {}, "1999-01-01"), -32022],
    ["a discovery with no _meta", rpc("server/discover"), -32602],
    ["a message that is not JSON-RPC 2.0", { ...hello(), jsonrpc: undefined }, -32600],
  ])("%s is refused, and counts for nothing", (_, message, code) => {
    const { ask, facts } = responding();
    const { error } = ask(message);
    expect(error.code).toBe(code);
    expect(facts()).toMatchObject({ state: "absent", called: [], refused: [error.message] });
  });

  test("arguments that were sent as a string give an error that the model can read", () => {
    const { ask, facts } = responding();
    const reply = ask(rpc("tools/call", { name: MARKS.tool, arguments: JSON.stringify({ query: QUERY }) }));
    expect([reply.result.isError, facts().called]).toEqual([true, []]);
  });

  test("asking for what the server does not have is no fault", () => {
    const { ask, facts } = responding();
    expect([ask(rpc("resources/list")).error.code, facts().refused]).toEqual([-32601, undefined]);
  });
});

describe("the rich server", () => {
  const names = ({ result }) => result.tools.map(({ name }) => name.replace(MARKS.tool, ""));

  test("has two pages of tools, and gains a tool with its first call", () => {
    const { ask, facts, pushed } = responding({ isRich: true });
    const first = ask(rpc("tools/list"));
    expect(facts()).toMatchObject({ gotNextPage: false, gotNewList: undefined });
    expect(names(ask(rpc("tools/list", { cursor: first.result.nextCursor })))).toEqual(["_paged"]);
    ask(rpc("tools/call", calling(`${MARKS.tool}_error`)));
    expect(pushed.map(({ method }) => method)).toEqual(["notifications/tools/list_changed"]);
    expect(facts()).toMatchObject({ gotNextPage: true, gotNewList: false, failed: [QUERY] });
    expect(names(ask(rpc("tools/list")))).toEqual([...names(first), "_added"]);
    expect(facts().gotNewList).toBe(true);
  });

  test("expects no new list from a client that cannot be told of a change", () => {
    const { ask, facts, pushed } = responding({ isRich: true });
    ask(stateless("tools/call", calling(MARKS.tool)));
    expect([pushed, facts().gotNewList]).toEqual([[], undefined]);
  });

  test.each([
    ["its own id", 7, true, 0],
    ["another id", 8, false, 1],
  ])("holds a call until it is released, or cancelled with %s", (_, requestId, gotCancel, replies) => {
    const { responder, ask, facts, pushed } = responding({ isRich: true });
    expect(ask(rpc("tools/call", calling(`${MARKS.tool}_slow`), 7))).toBeUndefined();
    expect(facts().gotCancel).toBeUndefined();
    ask({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
    responder.release();
    expect([facts().gotCancel, pushed.filter(({ id }) => id === 7).length]).toEqual([gotCancel, replies]);
  });
});

async function served(kind) {
  const stub = await mcpStub(kind, "", (error) => expect.fail(String(error)));
  onTestFinished(stub.close);
  const post = (body, headers = {}, url = stub.entry.url) =>
    fetch(url, {
      method: "POST",
      headers: { accept: "application/json, text/event-stream", "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  return { stub, post, ...stub.look() };
}

describe("over Streamable HTTP", () => {
  const MIRRORS = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/list" };

  test("initialize opens a session, in which a call is answered with a stream", async () => {
    const { stub, post, tool, result } = await served("http");
    const session = { "mcp-session-id": (await post(hello())).headers.get("mcp-session-id") };
    expect((await post({ jsonrpc: "2.0", method: "notifications/initialized" }, session)).status).toBe(202);
    expect((await (await post(rpc("tools/list"), session)).json()).result.tools[0].name).toBe(tool);
    const reply = await post(rpc("tools/call", calling(tool)), session);
    expect(reply.headers.get("content-type")).toBe("text/event-stream");
    expect(await reply.text()).toMatch(new RegExp(`^event: message\ndata: .*${result}.*\n\n$`));
    expect(stub.look()).toMatchObject({ state: "initialized", called: [QUERY], refused: undefined });
    expect((await fetch(stub.entry.url, { method: "DELETE", headers: session })).status).toBe(200);
    expect((await post(rpc("ping"), session)).status).toBe(404);
  });

  test.each([
    ["a body that is not JSON", "{", {}, 400, -32700],
    ["a client that takes no stream", hello(), { accept: "application/json" }, 406, -32000],
    ["another type of content", hello(), { "content-type": "text/plain" }, 415, -32000],
    ["a request with no session", rpc("tools/list"), {}, 400, -32000],
    ["an unknown version in the header", rpc("tools/list"), { "mcp-protocol-version": "1999-01-01" }, 400, -32022],
    ["an unknown version in _meta", stateless("tools/list", {}, "1999-01-01"), MIRRORS, 400, -32022],
    [
      "a stateless request with no version header",
      stateless("tools/list"),
      { "mcp-method": "tools/list" },
      400,
      -32020,
    ],
    ["an Mcp-Method that differs from the body", stateless("server/discover"), MIRRORS, 400, -32020],
    [
      "a stateless call with no Mcp-Name",
      stateless("tools/call", { name: "ping" }),
      { ...MIRRORS, "mcp-method": "tools/call" },
      400,
      -32020,
    ],
    [
      "an unknown stateless method",
      stateless("prompts/list"),
      { ...MIRRORS, "mcp-method": "prompts/list" },
      404,
      -32601,
    ],
  ])("%s is refused", async (_, body, headers, status, code) => {
    const { stub, post } = await served("http");
    const reply = await post(body, headers);
    expect([reply.status, (await reply.json()).error.code, stub.look().state]).toEqual([status, code, "started"]);
  });

  test.each([
    ["a wildcard in Accept", hello(), { accept: "*/*" }],
    ["a charset", hello(), { "content-type": "application/json; charset=utf-8" }],
    ["a stateless request with no session", stateless("tools/list"), MIRRORS],
    [
      "an encoded Mcp-Name",
      stateless("tools/call", { name: "ping" }),
      { ...MIRRORS, "mcp-method": "tools/call", "mcp-name": "=?base64?cGluZw==?=" },
    ],
  ])("%s is served", async (_, body, headers) => {
    const { stub, post } = await served("http");
    expect([(await post(body, headers)).status, stub.look().refused]).toEqual([200, undefined]);
  });
});

test("over SSE, the stream says where to post, and carries the replies", async () => {
  const { stub, post } = await served("sse");
  expect((await post(hello())).status).toBe(405);
  const headers = Object.fromEntries(stub.entry.headers.map(({ name, value }) => [name, value]));
  const events = (await fetch(stub.entry.url, { headers })).body.pipeThrough(new TextDecoderStream()).getReader();
  const [, endpoint] = /^event: endpoint\ndata: (.+)\n\n$/.exec((await events.read()).value);
  expect((await post(hello(), {}, new URL(endpoint, stub.entry.url))).status).toBe(202);
  expect((await events.read()).value).toMatch(/^event: message\ndata: .*"protocolVersion":"2025-06-18"/);
  expect(stub.look()).toMatchObject({ state: "initialized", gotSecret: true });
  await events.cancel();
});
