import type { IncomingMessage, ServerResponse } from "node:http";
import { exceededLimit } from "../../protocol/message.js";
import { tryParseJson } from "../../support/json.js";
import { httpReader, type LoopbackServer, listenOnLoopback } from "./connections.js";
import { bodyOf } from "./request-body.js";

/** `body` is undefined for a request that is not JSON, or past our limits. `bytes` are the body as it was sent. */
export type Handler = (
  request: IncomingMessage,
  body: unknown,
  response: ServerResponse,
  bytes: Buffer,
) => void | Promise<void>;

export interface Troubles {
  /** The stub itself threw. */
  onFault(error: unknown): void;
  onTooLarge?(): void;
}

/** Gives a listener that reads each request whole before it is handled. */
export function readingJson(
  handle: Handler,
  { onFault, onTooLarge }: Troubles,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return async (request, response) => {
    let hungUp = false;
    response.once("close", () => {
      hungUp = true;
    });
    const { text, bytes, isTooLarge } = await bodyOf(request);
    try {
      if (isTooLarge) {
        onTooLarge?.();
        if (!hungUp) response.writeHead(413, request.httpVersionMajor === 1 ? { connection: "close" } : {}).end();
      } else if (!hungUp) {
        await handle(request, text && !exceededLimit(text) ? tryParseJson(text) : undefined, response, bytes);
      }
    } catch (error) {
      response.destroy();
      onFault(error);
    }
  };
}

/** Serves JSON requests on a loopback port, by default a free one, over HTTP/1 and cleartext HTTP/2. */
export async function serveOnLoopback(handle: Handler, troubles: Troubles, port?: number): Promise<LoopbackServer> {
  const read = await httpReader({ request: readingJson(handle, troubles) });
  return listenOnLoopback((socket) => void read(socket).catch(troubles.onFault), port);
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
