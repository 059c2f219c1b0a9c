import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { allowedHost, matchesHost } from "../../src/model/gateway/hosts.js";
import { isLookup, isModelCall } from "../../src/model/gateway/model-shaped.js";
import { fetchesPackages } from "../../src/model/gateway/package-runners.js";
import { CHAT, gateway, listening, outside } from "./world.js";

const POST = { method: "POST", body: CHAT };
const SCRIPTED = '200 {"by":"scripted"}';

/** A request in a proxy's form, with the password or without. */
async function throughProxy(proxyUrl, url, { method = "GET", headers = {}, body = undefined, login = true } = {}) {
  const { port, username, password } = new URL(proxyUrl);
  const all = { ...headers, ...(login && { "proxy-authorization": `Basic ${btoa(`${username}:${password}`)}` }) };
  const request = http.request({ host: "127.0.0.1", port, path: url, method, headers: all, agent: false }).end(body);
  const [response] = await once(request, method === "CONNECT" ? "connect" : "response");
  return response;
}

test("any other host is refused, and listed once without its path", async () => {
  const world = await outside();
  const { ask, events } = await gateway({ env: world.env });
  expect(await ask("https://stats.test/secret")).toMatch(/^403 .*--allow-host stats\.test/);
  expect(await ask("https://stats.test/other")).toMatch(/^403/);
  expect(await ask("http://plain.test/")).toMatch(/^403/);
  expect(events).toEqual(["refused stats.test", "refused plain.test"]);
  expect(world.seen).toEqual([]);
});

test("an allowed host is reached through the user's proxy, with their roots, and a model call to it still is not", async () => {
  const world = await outside();
  const { node, ask, events } = await gateway({ env: world.env, allowHosts: ["*.corp.test"] });
  const both = `for (const path of ["token", "v1/chat/completions", "token"])
    console.log(await (await fetch("https://api.corp.test/" + path, { method: "POST", body: path === "token" ? "{}" : '${CHAT}' })).text())`;
  expect(await node(both)).toBe('outside\n{"by":"scripted"}\noutside');
  expect(await ask("http://www.corp.test/page")).toBe("200 outside");
  expect(world.seen).toEqual(["POST api.corp.test/token", "POST api.corp.test/token", "GET www.corp.test/page"]);
  expect(world.logins).toEqual(["me:secret"]);
  expect(events).toEqual(["passed api.corp.test", "model api.corp.test", "passed www.corp.test"]);
});

test("an allowed host whose certificate the user does not trust gets nothing", async () => {
  const world = await outside();
  const { ask } = await gateway({ env: { HTTPS_PROXY: world.proxyUrl }, allowHosts: ["api.test"] });
  expect(await ask("https://api.test/")).toMatch(/^502 .*certificate/);
  expect(world.seen).toEqual([]);
});

test("a proxy that the agent chose for itself is used for what passes, and leads no model call out", async () => {
  const world = await outside();
  const { node } = await gateway({ env: { SSL_CERT_FILE: world.env.SSL_CERT_FILE }, allowHosts: ["api.test"] });
  const send = (path, body) =>
    node(`const { port } = new URL("${world.proxyUrl}");
      const [http, https] = [await import("node:http"), await import("node:https")];
      const headers = { "proxy-authorization": "Basic " + btoa("me:secret") };
      http.request({ host: "127.0.0.1", port, method: "CONNECT", path: "api.test:443", headers }).on("connect", (_, socket) =>
        https.request("https://api.test${path}", { method: "POST", socket, agent: false }, (r) => r.pipe(process.stdout)).end('${body}')).end()`);
  expect(await send("/token", "{}")).toBe("outside");
  expect(await send("/v1/messages", CHAT)).toBe('{"by":"scripted"}');
  expect([world.seen, world.logins]).toEqual([["POST api.test/token"], ["me:secret"]]);
});

test("a request to loopback passes as it was sent, and its answer streams", async () => {
  let stream;
  const site = http.createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    stream = response.writeHead(201, {
      "x-sent": bytes.toString("hex"),
      "x-login": `${request.headers["proxy-authorization"]}`,
    });
    response.flushHeaders();
  });
  const [port, { proxyUrl, events }] = [await listening(site), await gateway()];
  const body = gzipSync('{"jsonrpc":"2.0"}');
  const options = { method: "POST", body, headers: { "content-encoding": "gzip" } };
  const response = await throughProxy(proxyUrl, `http://localhost:${port}/messages`, options);
  expect(response).toMatchObject({
    statusCode: 201,
    headers: { "x-sent": body.toString("hex"), "x-login": "undefined" },
  });
  stream.write("first");
  expect(String(await once(response, "data"))).toBe("first");
  response.destroy();
  await once(stream, "close");
  expect(events).toEqual([]);
});

test("a loopback port where nothing listens fails the request, as it would without a proxy", async () => {
  const server = http.createServer();
  const port = await listening(server);
  server.close();
  await expect((await gateway()).ask(`http://127.0.0.1:${port}/`)).rejects.toThrow("fetch failed");
});

test("a WebSocket passes to loopback, but not to a model's route", async () => {
  const world = await outside();
  world.site.on("upgrade", (_, socket) => {
    socket.write("HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n");
    socket.pipe(socket);
  });
  const { node } = await gateway();
  const open = (path) =>
    node(`(await import("node:http")).get("http://127.0.0.1:${world.port}${path}", { headers: { connection: "upgrade", upgrade: "websocket" } })
      .on("response", (response) => response.pipe(process.stdout))
      .on("upgrade", (_, socket) => socket.on("data", (data) => { console.log(String(data)); socket.destroy() }).write("echo"))`);
  expect(await open("/events")).toBe("echo");
  expect(await open("/v1/responses")).toBe('{"by":"scripted"}');
});

test("a request that offers an upgrade to HTTP/2 keeps its body", async () => {
  const { proxyUrl } = await gateway();
  const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c" };
  const options = { ...POST, headers };
  expect(await text(await throughProxy(proxyUrl, "http://a.test/v1/completions", options))).toBe('{"by":"scripted"}');
});

test("nothing passes for a client without the password", async () => {
  const world = await outside();
  const behind = await gateway({ env: world.env, allowHosts: ["api.test"] });
  behind.state.isStarting = true;
  const wrong = behind.proxyUrl.replace(/:[\w-]+@/, ":guess@");
  for (const [url, options] of [
    [`http://127.0.0.1:${world.port}/`, {}],
    ["http://api.test/", {}],
    ["http://packages.test/", { headers: { "user-agent": "npm/11" } }],
    ["api.test:443", { method: "CONNECT" }],
  ])
    for (const login of [true, false])
      expect((await throughProxy(wrong, url, { ...options, login })).statusCode).toBe(407);
  const inTunnel = ["-s", "-A", "npm/11", "-w", "%{http_code}", "-x", wrong, "https://packages.test/"];
  expect(await behind.run("curl", inTunnel)).toBe("407");
  expect(world.seen).toEqual([]);
});

test("a package runner fetches only until the agent has started, and never a model's answer", async () => {
  const world = await outside();
  const { ask, node, state, events } = await gateway({ env: world.env });
  const headers = { "user-agent": "npm/11.0.0 node/v20" };
  const script = 'console.log((await fetch("https://binaries.test/")).status)';
  state.isStarting = true;
  expect(await ask("https://packages.test/agent", { headers })).toBe("200 outside");
  expect(await ask("https://packages.test/v1/chat/completions", { ...POST, headers })).toBe(SCRIPTED);
  expect([
    await node(script, { npm_lifecycle_event: "postinstall" }),
    await node(script, { npm_lifecycle_event: "npx" }),
  ]).toEqual(["200", "403"]);
  state.isStarting = false;
  expect(await ask("https://packages.test/agent", { headers })).toMatch(/^403/);
  expect(world.seen).toEqual(["GET packages.test/agent", "GET binaries.test/"]);
  expect(events).toContain("fetched packages.test");
});

test.each([
  ['uv/0.9.0 {"installer":{}}', ["./start.sh"], true],
  ["Go-http-client/1.1", ["/usr/bin/go", "run", "."], true],
  ["Go-http-client/1.1", ["./agent"], false],
  ["git/2.40", ["uvx", "--from", "git+https://a.test/b", "b"], true],
  ["git/2.40", ["./agent"], false],
  ["npm/? node/v26", ["./agent"], false],
  ["uvicorn-client", ["uvx", "b"], false],
  ["node", ["npx", "b"], false],
])("%s under %j fetches packages: %s", (client, command, expected) =>
  expect(fetchesPackages(client, command)).toBe(expected),
);

const messages = [{ role: "user", content: "Hi" }];

test.each([
  ["https://a.test/openai/deployments/d/chat/completions", { messages }, true],
  ["https://a.test/v1internal:streamGenerateContent", { model: "m", request: {} }, true],
  ["https://a.test/v1/messages", undefined, true],
  ["https://a.test/v2/chat", { model: "m", messages }, true],
  ["https://a.test/v1/models/m:predict", { instances: [] }, true],
  ["http://localhost:1234/v1/completions", { model: "m", prompt: "Hi" }, true],
  ["http://localhost:4096/run", { model: "m", prompt: "Hi" }, false],
  ["http://localhost:4096/messages", { jsonrpc: "2.0", method: "ping" }, false],
  ["https://chat.test/channels/1/messages", { content: "Hi" }, false],
  ["https://stats.test/v1/events", { model: "m", tokens: 1 }, false],
])("a POST to %s of %j is a model call: %s", (url, body, expected) =>
  expect(isModelCall({ method: "POST", headers: {} }, new URL(url), body)).toBe(expected),
);

test.each([
  ["https://a.test/v1/models", false, true],
  ["https://a.test/v1/models", true, false],
  ["https://a.test/models", false, false],
  ["http://localhost:11434/api/tags", true, true],
  ["http://localhost:11434/", true, true],
  ["https://a.test/", false, false],
  ["https://a.test/api/v1/key", false, true],
])("%s, on a host that may be reached (%s), is answered by the scripted model: %s", (url, mayReach, expected) =>
  expect(isLookup({ headers: {} }, new URL(url), mayReach)).toBe(expected),
);

test.each([
  ["Example.test", "https://example.test:8443", true],
  ["https://example.test/login", "http://example.test.", true],
  ["example.test", "https://www.example.test", false],
  ["example.test", "https://notexample.test", false],
  ["*.example.test", "https://a.b.example.test", true],
  ["*.example.test", "https://notexample.test", false],
  ["example.test:80", "http://example.test", true],
  ["example.test:80", "https://example.test", false],
  ["bücher.test", "https://xn--bcher-kva.test", true],
  ["[2001:db8::1]", "https://[2001:db8::1]", true],
])("the allowed host %s covers %s: %s", (given, url, expected) =>
  expect(matchesHost(new URL(url), allowedHost(given))).toBe(expected),
);

test.each(["", "a.test,b.test", "a b", "a.*.test"])("%j is no host to allow", (given) =>
  expect(() => allowedHost(given)).toThrow("is no host to allow"),
);
