import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tryParseJson } from "../support/json.js";
import { LIMITS } from "../support/limits.js";

export interface LoopbackServer {
  url: string;
  close(): void;
}

type Handler = (request: IncomingMessage, body: unknown, response: ServerResponse) => void | Promise<void>;

/** Serves JSON requests on a free loopback port. `body` is undefined for a request that is not JSON. */
export async function serveOnLoopback(handle: Handler, onTooLarge?: () => void): Promise<LoopbackServer> {
  const { createServer } = await import("node:http");
  const server = createServer({ noDelay: true }, async (request, response) => {
    try {
      const parts: Buffer[] = [];
      let size = 0;
      for await (const part of request) {
        size += part.length;
        parts.push(part);
        if (size <= LIMITS.modelRequestBytes) continue;
        onTooLarge?.();
        response.writeHead(413).end();
        return;
      }
      await handle(request, tryParseJson(Buffer.concat(parts).toString()), response);
    } catch {
      // The agent hung up in the middle of its request, or sent something that no API would take.
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
