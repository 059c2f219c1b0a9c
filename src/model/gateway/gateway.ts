import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { httpReader, type LoopbackServer, listenOnLoopback } from "../../machine/http/connections.js";
import { type Handler, readingJson, sendJson, type Troubles } from "../../machine/http/loopback.js";
import type { Emit, GatewayOutcome } from "../../trace/events.js";
import type { Authority } from "./authority.js";
import { isLoopback, matchesHost } from "./hosts.js";
import { isLookup, isModelCall } from "./model-shaped.js";
import { fetchesPackages } from "./package-runners.js";
import { INSTALLER, SILENT_TUNNEL } from "./tunnel-words.js";
import { openTunnel } from "./tunnels.js";
import type { Upstream } from "./upstream.js";

export interface GatewaySetup extends Troubles {
  model: Handler;
  /** A second address of the model, which the whole run has. */
  fixedUrl?: string;
  authority: Authority;
  upstream(): Promise<Upstream>;
  allowHosts: string[];
  /** The agent's command. */
  command: string[];
  /** It has yet to answer `initialize`, so a package runner may still be fetching it. */
  isStarting(): boolean;
  onTurn(): void;
  emit: Emit;
}

/** Where the requests on a connection are meant to go, and who asks. */
interface Route {
  origin?: URL;
  /** The proxy user. Unset for a client that did not give the password, for which nothing passes. */
  user?: string;
  via?: URL;
}

/** A property, because HTTP/2 shows a request only a stand-in for its socket. */
const ROUTE = Symbol("route");
type Routed = Socket & { [ROUTE]?: Route };

const BLOCKS: GatewayOutcome[] = ["refused", "untrusted", "unreachable"];
const HOSTS_LISTED = 100;

const loginOf = ({ headers }: IncomingMessage): string[] =>
  Buffer.from(headers["proxy-authorization"]?.split(" ")[1] ?? "", "base64")
    .toString()
    .split(/:(.*)/s);

/** The proxy of one agent process. Its address is also that of the scripted model. */
export class Gateway {
  /** How many requests and connections have come to nothing. */
  blocked = 0;
  private readonly password = randomUUID();
  private readonly listed = new Set<string>();
  private isClosed = false;
  private server: LoopbackServer | undefined;
  private read: ((socket: Socket) => Promise<void>) | undefined;

  constructor(private readonly setup: GatewaySetup) {}

  /** What `{modelUrl}` stands for. */
  get modelUrl(): string {
    return this.setup.fixedUrl ?? this.server?.url ?? "";
  }

  /** Whether the scripted model is served at this address and port. */
  servesAt(host: string): boolean {
    return [this.server?.url, this.setup.fixedUrl].includes(`http://${host}`);
  }

  /** Returns the proxy's URL, with its password. */
  async listen(): Promise<string> {
    const { setup } = this;
    const read = await httpReader({
      request: readingJson((...exchange) => this.serve(...exchange), setup),
      takeOver: (request, socket) =>
        void (request.method === "CONNECT" ? this.connect(request, socket) : this.upgrade(request, socket)).catch(
          setup.onFault,
        ),
    });
    this.read = read;
    this.server = await listenOnLoopback((socket) => void read(socket).catch(setup.onFault));
    return this.server.url.replace("//", `//acp-check:${this.password}@`);
  }

  /** A prompt is about to be sent. */
  beginTurn(): void {
    this.setup.onTurn();
  }

  /** Events go to another trace from now on. */
  beginTrace(): void {
    this.listed.clear();
  }

  close(): void {
    this.isClosed = true;
    this.server?.close();
  }

  /** Inside a tunnel, a request in a proxy's form shows that the tunnel leads to a proxy of the client's own. */
  private routeOf(request: IncomingMessage): Route {
    const outer = (request.socket as Routed)[ROUTE];
    if (outer && request.url?.startsWith("/")) return outer;
    const [user = "", password = ""] = loginOf(request);
    if (!outer?.origin || this.isOwn(outer.origin)) return { user: password === this.password ? user : outer?.user };
    const login = { username: encodeURIComponent(user), password: encodeURIComponent(password) };
    return { user: outer.user, via: Object.assign(new URL(outer.origin), login) };
  }

  private isOwn(target: URL): boolean {
    return isLoopback(target) && this.servesAt(`127.0.0.1:${target.port}`);
  }

  private mayReach(target: URL): boolean {
    return isLoopback(target) || this.setup.allowHosts.some((pattern) => matchesHost(target, pattern));
  }

  private async connect(request: IncomingMessage, socket: Socket): Promise<void> {
    const route = this.routeOf(request);
    const [plain, secure] = ["http", "https"].map((scheme) => URL.parse(`${scheme}://${request.url}`));
    if (!plain || !secure) return void socket.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    // Some clients give the password only once they are asked for it. The model is served without.
    if (route.user === undefined && !this.isOwn(plain) && [plain, secure].some((target) => this.mayReach(target)))
      return askForLogin(await responseOn(request, socket));
    if (!request.headers[SILENT_TUNNEL]) socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    const opened = await openTunnel(
      socket,
      plain,
      this.setup.authority,
      () => this.isClosed || this.note(secure, "untrusted"),
    );
    (opened.socket as Routed)[ROUTE] = { ...route, origin: opened.isSecure ? secure : plain };
    await this.read?.(opened.socket);
  }

  private async upgrade(request: IncomingMessage, socket: Socket): Promise<void> {
    const { outcome, target, via } = this.decide(request, undefined);
    if (target && (outcome === "passed" || outcome === "fetched"))
      await (await this.setup.upstream()).forwardWebSocket({ request, target, via }, socket);
    else await this.serve(request, undefined, await responseOn(request, socket), Buffer.alloc(0));
  }

  private async serve(...exchange: Parameters<Handler>): Promise<void> {
    const [request, body, response, bytes] = exchange;
    const { outcome, target, via } = this.decide(request, body);
    if (!target) return sendError(response, 400, "The request names no address that can be read.");
    if (outcome === "model") {
      request.url = target.pathname + target.search;
      return this.setup.model(...exchange);
    }
    if (!outcome) return askForLogin(response);
    if (outcome === "refused")
      return sendError(
        response,
        403,
        `acp-check refused this request. To let it pass, add --allow-host ${target.host}.`,
      );
    try {
      await (await this.setup.upstream()).forward({ request, target, via }, bytes, response);
    } catch (error) {
      // A client that waits for a local server to start looks for a failed connection, not for a status.
      if (isLoopback(target) || response.headersSent || response.destroyed) return void response.destroy();
      this.note(target, "unreachable");
      sendError(response, 502, `acp-check could not reach ${target.host}: ${(error as Error).message}`);
    }
  }

  /** What would pass has no outcome if it comes from a stranger. */
  private decide(request: IncomingMessage, body: unknown): { outcome?: GatewayOutcome; target?: URL; via?: URL } {
    const { origin = this.server?.url, user, via } = this.routeOf(request);
    const { url = "", headers } = request;
    const target = URL.parse(url.startsWith("/") ? new URL(origin ?? "").origin + url : url.replace(/^ws/, "http"));
    if (!target?.protocol.startsWith("http")) return {};
    if (this.isOwn(target)) return { outcome: "model", target };
    const { command, isStarting } = this.setup;
    const isFetch = isStarting() && (user === INSTALLER || fetchesPackages(headers["user-agent"] ?? "", command));
    const mayReach = this.mayReach(target);
    let outcome: GatewayOutcome = isFetch ? "fetched" : "refused";
    if (isModelCall(request, target, body) || isLookup(request, target, mayReach || isFetch)) outcome = "model";
    else if (mayReach) outcome = "passed";
    if (user === undefined && (outcome === "passed" || outcome === "fetched")) return { target };
    this.note(target, outcome);
    return { outcome, target, via };
  }

  /** Only the host is kept, since a path may hold a secret. */
  private note(target: URL, outcome: GatewayOutcome): void {
    if (BLOCKS.includes(outcome)) this.blocked++;
    const key = `${outcome} ${target.host}`;
    if ((outcome === "passed" && isLoopback(target)) || this.listed.has(key) || this.listed.size >= HOSTS_LISTED)
      return;
    this.listed.add(key);
    this.setup.emit({ event: "gateway", host: target.host, outcome });
  }
}

function sendError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { error: { message } });
}

function askForLogin(response: ServerResponse): void {
  response.writeHead(407, { "proxy-authenticate": 'Basic realm="acp-check"', "content-length": 0 }).end();
}

/** For a request whose connection Node has let go of. */
async function responseOn(request: IncomingMessage, socket: Socket): Promise<ServerResponse> {
  const response = new (await import("node:http")).ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  return response.once("finish", () => socket.end());
}
