import { once } from "node:events";
import { writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { sendJson } from "../../src/machine/http/loopback.js";
import { createAuthority } from "../../src/model/gateway/authority.js";
import { behindGateway } from "../../src/model/gateway/environment.js";
import { Gateways } from "../../src/model/gateway/gateways.js";
import { folderWith } from "../support/cli.js";

export const CHAT = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hi" }] });

export async function listening(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** Stands for all other hosts: a site, in the clear and over TLS, and the user's proxy, which leads every name there. */
export async function outside(answer = (_request, response) => response.end("outside")) {
  const [seen, logins] = [[], []];
  const serve = async (request, response) => {
    const body = await text(request);
    seen.push(`${request.method} ${request.headers.host}${request.url.replace(/^http:..[^/]*/, "")}`);
    answer(request, response, body);
  };
  const authority = await createAuthority();
  const SNICallback = (name, use) => authority.contextFor(name).then((context) => use(null, context));
  const site = http.createServer(serve);
  const [port, securePort] = [await listening(site), await listening(https.createServer({ SNICallback }, serve))];
  const proxy = http.createServer(serve).on("connect", (request, client) => {
    logins.push(atob(request.headers["proxy-authorization"]?.split(" ")[1] ?? ""));
    const server = net.connect(securePort, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(server.on("error", () => {})).pipe(client);
    client.once("close", () => server.destroy());
  });
  const proxyUrl = `http://me:secret@127.0.0.1:${await listening(proxy)}`;
  const roots = join(folderWith(), "roots.pem");
  writeFileSync(roots, authority.certificate);
  return {
    seen,
    logins,
    site,
    port,
    proxyUrl,
    env: { HTTPS_PROXY: proxyUrl, HTTP_PROXY: proxyUrl, SSL_CERT_FILE: roots },
  };
}

/** A gateway whose model answers "scripted", and the way to run a program behind it. */
export async function gateway({ allowHosts = [], env = {}, command = ["agent"], modelPort = undefined } = {}) {
  const [events, faults, modelSaw] = [[], [], []];
  const state = { isStarting: false };
  const gateways = new Gateways({ allowHosts, modelPort }, env);
  const open = await gateways.open({
    model(request, _body, response) {
      modelSaw.push(request.url);
      sendJson(response, 200, { by: "scripted" });
    },
    onFault: (error) => faults.push(error),
    command,
    isStarting: () => state.isStarting,
    emit: ({ outcome, host }) => events.push(`${outcome} ${host}`),
  });
  onTestFinished(async () => {
    open.gateway.close();
    await gateways.close();
    expect(faults).toEqual([]);
  });
  const folder = folderWith();
  const agentEnv = behindGateway({ PATH: process.env.PATH, HOME: folder, ...env }, open.proxyUrl, open.roots, folder);
  const run = async (program, args, more = {}) =>
    (await execa(program, args, { env: { ...agentEnv, ...more }, extendEnv: false, cwd: folder })).stdout;
  const node = (code, more) => run(process.execPath, ["--input-type=module", "-e", code], more);
  /** The status and the body of a request by fetch. */
  const ask = (url, options = {}) =>
    node(`const r = await fetch(...${JSON.stringify([url, options])}); console.log(r.status, await r.text())`);
  return { ...open, events, modelSaw, state, folder, run, node, ask };
}
