import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.js";
import { CHAT, gateway, outside } from "./world.js";

const PYTHON = process.env.ACP_CHECK_PYTHON;
const SCRIPTED = '{"by":"scripted"}';

const NODE_CLIENTS = {
  fetch: "console.log(await (await fetch(url, { method: 'POST', body })).text())",
  request: `const { request } = await import(url.split(":")[0]);
    request(url, { method: "POST" }, (response) => response.pipe(process.stdout)).end(body)`,
  "request with a pool of its own": `const { request, Agent } = await import(url.split(":")[0]);
    request(url, { method: "POST", agent: new Agent() }, (response) => response.pipe(process.stdout)).end(body)`,
  "request with no pool, as a WebSocket library makes it": `const { request } = await import(url.split(":")[0]);
    const { connect } = await import(url.startsWith("https") ? "node:tls" : "node:net");
    const options = { method: "POST", headers: {}, defaultPort: 443, createConnection: (given) => connect({ ...given, path: undefined }) };
    request(url, options, (response) => response.pipe(process.stdout)).end(body)`,
  "a worker's fetch": `const { Worker } = await import("node:worker_threads");
    new Worker(\`fetch("\${url}", { method: "POST", body: '\${body}' }).then((r) => r.text()).then(console.log)\`, { eval: true, execArgv: undefined })`,
};

const PYTHON_CLIENTS = {
  httpx: "import httpx; print(httpx.post(url, content=body).text)",
  "httpx with certifi's roots":
    "import httpx, ssl, certifi; print(httpx.post(url, content=body, verify=ssl.create_default_context(cafile=certifi.where())).text)",
  "httpx with a transport of its own":
    "import httpx; print(httpx.Client(transport=httpx.HTTPTransport(retries=1), trust_env=False).post(url, content=body).text)",
  "requests told to ignore the variables":
    "import requests; session = requests.Session(); session.trust_env = False; print(session.post(url, data=body).text)",
  openai: `import openai, json
print(openai.OpenAI(base_url=url.split("/chat")[0], api_key="k", default_query={"a": 1}).chat.completions.with_raw_response.create(**json.loads(body)).text)`,
  requests: "import requests; print(requests.post(url, data=body).text)",
  urllib:
    "import urllib.request as r; print(r.urlopen(r.Request(url, body.encode(), {'content-type': 'application/json'})).read().decode())",
  aiohttp: `import aiohttp, asyncio
async def main():
    async with aiohttp.ClientSession() as session:
        print(await (await session.post(url, data=body)).text())
asyncio.run(main())`,
};

describe.each([
  ["https://models.example.test", "models.example.test"],
  ["http://models.example.test:8080", "models.example.test:8080"],
  ["http://127.0.0.1:PORT", "127.0.0.1:PORT"],
])("a model call to %s gets the scripted model", (origin, host) => {
  async function check(send) {
    const [paid, behind] = [await outside(), await gateway()];
    const url = `${origin.replace("PORT", paid.port)}/v1/chat/completions?a=1`;
    expect(await send(behind, url)).toBe(SCRIPTED);
    expect(behind.modelSaw).toEqual(["/v1/chat/completions?a=1"]);
    expect(behind.events).toEqual([`model ${host.replace("PORT", paid.port)}`]);
    expect(paid.seen).toEqual([]);
  }

  test.each(Object.entries(NODE_CLIENTS))("by Node's %s", (_, code) =>
    check(({ node }, url) => node(`const [url, body] = ${JSON.stringify([url, CHAT])}; ${code}`)),
  );

  test("by curl", () => check(({ run }, url) => run("curl", ["-sS", "-d", CHAT, url])));

  test.skipIf(!PYTHON).each(Object.entries(PYTHON_CLIENTS))("by Python's %s", (_, code) =>
    check(({ run }, url) => run(PYTHON, ["-c", `url, body = ${JSON.stringify([url, CHAT])}\n${code}`])),
  );
});

test("a model call over HTTP/2 gets the scripted model", async () => {
  const code = `const session = (await import("node:http2")).connect("https://models.example.test");
    session.request({ ":method": "POST", ":path": "/model/m/converse" }).on("end", () => session.close()).end('${CHAT}').pipe(process.stdout)`;
  expect(await (await gateway()).node(code)).toBe(SCRIPTED);
});

test("a Node program's other connections are left alone", async () => {
  const [{ port }, { node, events }] = [await outside(), await gateway()];
  const code = `await fetch("https://a.test/").then((r) => r.text());
    const socket = (await import("node:net")).connect({ host: "127.0.0.1", port: ${port} }, () => { console.log(socket.remotePort); socket.destroy() })`;
  expect(await node(code)).toBe(`${port}`);
  expect(events).toEqual(["refused a.test"]);
});

test("the user's NODE_OPTIONS still apply, and their NO_PROXY leads nothing past the gateway", async () => {
  const { node, run } = await gateway({ env: { NODE_OPTIONS: "--title=mine", NO_PROXY: "*", no_proxy: "*" } });
  expect(await node("console.log(process.title)")).toBe("mine");
  expect(await run("curl", ["-sS", "-d", CHAT, "https://models.example.test/v1/messages"])).toBe(SCRIPTED);
});

test.skipIf(!PYTHON)("the user's own sitecustomize still runs", async () => {
  const PYTHONPATH = folderWith({ "sitecustomize.py": "print('theirs')" });
  expect(await (await gateway({ env: { PYTHONPATH } })).run(PYTHON, ["-c", "print('agent')"])).toBe("theirs\nagent");
});

test.each([
  [
    "Node",
    ({ node }) =>
      node('await fetch("https://models.example.test/").catch(() => {})', {
        SSL_CERT_FILE: "",
        NODE_EXTRA_CA_CERTS: "",
      }),
  ],
  [
    "curl",
    ({ run }) =>
      run("curl", ["https://models.example.test/"], { SSL_CERT_FILE: undefined, CURL_CA_BUNDLE: undefined }).catch(
        () => {},
      ),
  ],
])("the host is named if %s refuses the certificate", async (_, send) => {
  const behind = await gateway();
  await send(behind);
  await expect.poll(() => behind.events).toEqual(["untrusted models.example.test"]);
});

test("each run has its own authority, whose key is in no file", async () => {
  const [one, other] = [await gateway(), await gateway()];
  expect(one.roots).not.toBe(other.roots);
  const texts = readdirSync(one.folder).map((name) => readFileSync(join(one.folder, name), "utf8"));
  expect(texts.join()).toContain("BEGIN CERTIFICATE");
  expect(texts.join()).not.toContain("PRIVATE KEY");
});
