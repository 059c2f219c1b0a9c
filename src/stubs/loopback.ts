import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo, Server, Socket } from "node:net";
import { exceededLimit } from "../protocol/message.js";
import { tryParseJson } from "../support/json.js";
import { bodyOf } from "./request-body.js";

export interface LoopbackServer {
  url: string;
  close(): void;
}

type Handler = (request: IncomingMessage, body: unknown, response: ServerResponse) => void | Promise<void>;

interface Troubles {
  /** The stub itself threw. */
  onFault(error: unknown): void;
  onTooLarge?(): void;
}

/** How a client opens if it takes HTTP/2 for granted, as AWS's does. No HTTP/1 method begins so. */
const HTTP2_OPENING = "PRI ";

/**
 * Serves JSON requests on a free loopback port, over HTTP/1 and cleartext HTTP/2.
 * `body` is undefined for a request that is not JSON, or past our limits.
 */
export async function serveOnLoopback(handle: Handler, { onFault, onTooLarge }: Troubles): Promise<LoopbackServer> {
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    let hungUp = false;
    response.once("close", () => {
      hungUp = true;
    });
    const body = await bodyOf(request);
    try {
      if ("trouble" in body && body.trouble === "too-large") {
        onTooLarge?.();
        if (!hungUp) response.writeHead(413, request.httpVersionMajor === 1 ? { connection: "close" } : {}).end();
      } else if (!hungUp) {
        const json = "text" in body && !exceededLimit(body.text) ? tryParseJson(body.text) : undefined;
        await handle(request, json, response);
      }
    } catch (error) {
      response.destroy();
      onFault(error);
    }
  };
  const [net, http] = await Promise.all([import("node:net"), import("node:http")]);
  const http1 = http.createServer(serve);
  let http2: Promise<Server> | undefined;
  // HTTP/2's requests and responses have all that the stubs use of HTTP/1's, under other types.
  const startHttp2 = async (): Promise<Server> =>
    (await import("node:http2")).createServer().on("request", serve as never);

  const sockets = new Set<Socket>();
  const server = net.createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    peek(socket, HTTP2_OPENING.length)
      .then(async (opening) => {
        if (opening === HTTP2_OPENING) http2 ??= startHttp2();
        const speaker = opening === HTTP2_OPENING ? await http2 : http1;
        if (!socket.destroyed) speaker?.emit("connection", socket);
      })
      .catch(onFault);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** The first bytes of a connection, which stay there to be read. */
function peek(socket: Socket, length: number): Promise<string> {
  return new Promise((resolve) => {
    socket.on("readable", function look() {
      const bytes: Buffer | null = socket.read(length);
      if (!bytes) return;
      socket.off("readable", look).unshift(bytes);
      resolve(bytes.toString("latin1"));
    });
  });
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
