// Takes connections on loopback, and reads each as HTTP/1 or HTTP/2.

import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo, Server, Socket } from "node:net";

export interface LoopbackServer {
  url: string;
  close(): void;
}

export interface Listeners {
  request(request: IncomingMessage, response: ServerResponse): void;
  /** Gets a CONNECT, or the opening of a WebSocket, with its connection. Without it they are ordinary requests. */
  takeOver?(request: IncomingMessage, socket: Socket): void;
}

/** How a client opens if it takes HTTP/2 for granted, as AWS's does. No HTTP/1 method begins so. */
const HTTP2_OPENING = "PRI ";

export const isWebSocket = ({ headers }: IncomingMessage): boolean => headers.upgrade?.toLowerCase() === "websocket";

export async function listenOnLoopback(accept: (socket: Socket) => void, port = 0): Promise<LoopbackServer> {
  const sockets = new Set<Socket>();
  const server = (await import("node:net")).createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    accept(socket);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** Gives a function that serves one connection. */
export async function httpReader({ request, takeOver }: Listeners): Promise<(socket: Socket) => Promise<void>> {
  const http = await import("node:http");
  const http1 = http.createServer({ IncomingMessage: withoutOtherUpgrades(http.IncomingMessage) }, request);
  for (const event of takeOver ? ["connect", "upgrade"] : [])
    http1.on(event, (opening: IncomingMessage, socket: Socket, rest: Buffer) => {
      socket.unshift(rest);
      takeOver?.(opening, socket);
    });
  let http2: Promise<Server> | undefined;
  // HTTP/2's requests and responses have all that the stubs use of HTTP/1's, under other types.
  const startHttp2 = async (): Promise<Server> =>
    (await import("node:http2")).createServer().on("request", request as never);
  return async (socket) => {
    const isHttp2 = (await peek(socket, HTTP2_OPENING.length)) === HTTP2_OPENING;
    if (isHttp2) http2 ??= startHttp2();
    const speaker = isHttp2 ? await http2 : http1;
    if (!socket.destroyed) speaker?.emit("connection", socket);
  };
}

/** Java's client offers an upgrade to HTTP/2 with each request, whose body Node would then leave unread. */
function withoutOtherUpgrades(Message: typeof IncomingMessage): typeof IncomingMessage {
  return class extends Message {
    private mayUpgrade = false;
    get upgrade(): boolean {
      return this.mayUpgrade && (this.method === "CONNECT" || isWebSocket(this));
    }
    set upgrade(isOffered: boolean) {
      this.mayUpgrade = isOffered;
    }
  };
}

/** The first bytes of a connection, which stay there to be read. */
export function peek(socket: Socket, length: number): Promise<string> {
  return new Promise((resolve) => {
    socket.on("readable", function look() {
      const bytes: Buffer | null = socket.read(length);
      if (!bytes) return;
      socket.off("readable", look).unshift(bytes);
      resolve(bytes.toString("latin1"));
    });
  });
}
