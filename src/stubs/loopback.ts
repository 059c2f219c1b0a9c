import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { exceededLimit } from "../protocol/message.js";
import { tryParseJson } from "../support/json.js";
import { LIMITS } from "../support/limits.js";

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

/** Nothing if the body is too large, or the agent hung up in the middle of it. */
async function bodyOf(request: IncomingMessage, { onTooLarge }: Troubles): Promise<string | undefined> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of request) {
      size += part.length;
      parts.push(part);
      if (size <= LIMITS.modelRequestBytes) continue;
      onTooLarge?.();
      return undefined;
    }
  } catch {
    return undefined;
  }
  return Buffer.concat(parts).toString();
}

/** Serves JSON requests on a free loopback port. `body` is undefined for a request that is not JSON, or past our limits. */
export async function serveOnLoopback(handle: Handler, troubles: Troubles): Promise<LoopbackServer> {
  const { createServer } = await import("node:http");
  const server = createServer({ noDelay: true }, async (request, response) => {
    const text = await bodyOf(request, troubles);
    try {
      if (text === undefined) response.writeHead(413).end();
      else await handle(request, exceededLimit(text) ? undefined : tryParseJson(text), response);
    } catch (error) {
      response.destroy();
      troubles.onFault(error);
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
