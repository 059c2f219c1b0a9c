// Sends on what may pass the gateway, as the agent's client would have: through the user's proxy, with their roots.

import { readFileSync, statSync } from "node:fs";
import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import type { Environment } from "../../machine/system/system.js";
import { ROOT_VARIABLES } from "./environment.js";
import { isLoopback, matchesHost } from "./hosts.js";

export interface Passing {
  request: IncomingMessage;
  target: URL;
  /** A proxy that the client chose for itself. */
  via?: URL;
}

/** These concern one connection, and HTTP/2 forbids most of them. */
const OF_ONE_HOP = /^(:|(connection|keep-alive|proxy-\w+|transfer-encoding|te|upgrade|http2-settings|expect)$)/;

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name)));

/** The roots that the user's own programs trust. */
export function usersRoots(env: Environment): string[] {
  const files = new Set(ROOT_VARIABLES.flatMap((name) => env[name] || []));
  const present = [...files].filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return [...rootCertificates, ...present.map((path) => readFileSync(path, "utf8"))];
}

function usersProxyFor(target: URL, env: Environment): URL | undefined {
  const setting = (...names: string[]): string =>
    names.flatMap((name) => env[name] || env[name.toUpperCase()] || [])[0] ?? "";
  const exempt = setting("no_proxy").match(/[^\s,]+/g) ?? [];
  const patterns = exempt.map((entry) => entry.replace(/^\*?\./, "")).flatMap((name) => [name, `*.${name}`]);
  if (isLoopback(target) || patterns.some((pattern) => matchesHost(target, pattern))) return undefined;
  const own = `${target.protocol.slice(0, -1)}_proxy`;
  const address = setting(own, `npm_config_${own}`, "npm_config_proxy", "all_proxy");
  return (address && URL.parse(address.includes("://") ? address : `http://${address}`)) || undefined;
}

export class Upstream {
  private readonly agents = new Map<string, Promise<http.Agent>>();
  private roots: SecureContext | undefined;

  /** `env` is what the agent would have had without the gateway. */
  constructor(private readonly env: Environment) {}

  /** Rejects if the host gave no answer. */
  async forward(passing: Passing, body: Buffer, response: ServerResponse): Promise<void> {
    const outgoing = await this.open(passing, {});
    response.once("close", () => response.writableEnded || outgoing.destroy());
    const answer = await new Promise<IncomingMessage>((resolve, reject) =>
      outgoing
        .on("response", resolve)
        .on("error", reject)
        .end(body.length > 0 ? body : undefined),
    );
    // A stream of events may say nothing for a long time.
    response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)).write("");
    pipeline(answer, response, () => {});
  }

  async forwardWebSocket(passing: Passing, client: Socket): Promise<void> {
    const outgoing = await this.open(passing, { connection: "upgrade", upgrade: "websocket" });
    const begin = ({ statusCode, statusMessage, rawHeaders }: IncomingMessage): void => {
      const lines = rawHeaders.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
      client.write(`HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join("")}\r\n`);
    };
    client.once("close", () => outgoing.destroy());
    outgoing.on("upgrade", (answer, server, rest) => {
      begin(answer);
      server.unshift(rest);
      pipeline(client, server, client, () => {});
    });
    outgoing.on("response", ({ statusCode }) => client.end(`HTTP/1.1 ${statusCode} \r\ncontent-length: 0\r\n\r\n`));
    outgoing.on("error", () => client.destroy()).end();
  }

  close(): void {
    for (const agent of this.agents.values()) void agent.then((pool) => pool.destroy());
  }

  private async open({ request, target, via }: Passing, added: IncomingHttpHeaders): Promise<http.ClientRequest> {
    const isSecure = target.protocol === "https:";
    const proxy = via ?? usersProxyFor(target, this.env);
    const key = `${target.protocol} ${proxy}`;
    if (!this.agents.has(key)) this.agents.set(key, this.agentFor(isSecure, proxy));
    return (isSecure ? https : http).request(target, {
      method: request.method,
      headers: { ...endToEnd(request.headers), ...added },
      agent: await this.agents.get(key),
      // A local server's certificate is its own making, and only its client knows it.
      ...(isSecure && (isLoopback(target) ? { rejectUnauthorized: false } : this.trust())),
    });
  }

  private trust(): { secureContext: SecureContext } {
    this.roots ??= createSecureContext({ ca: usersRoots(this.env) });
    return { secureContext: this.roots };
  }

  private async agentFor(isSecure: boolean, proxy: URL | undefined): Promise<http.Agent> {
    const options = { keepAlive: true, ...(proxy?.protocol === "https:" && this.trust()) };
    if (!proxy) return new (isSecure ? https : http).Agent(options);
    return isSecure
      ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options)
      : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options);
  }
}
