// The workbench can start programs, so only its own page may talk to it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

export const newToken = (): string => randomBytes(24).toString("base64url");

export function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Another site can have its own name point at this address, or make the browser send a request here. */
export function ownOriginOnly(port: () => number): MiddlewareHandler {
  return async (context, next) => {
    const { host = "", origin } = context.req.header();
    if (![`127.0.0.1:${port()}`, `localhost:${port()}`].includes(host)) return context.text("Unknown host.", 403);
    // A browser leaves the origin out only of a request that reads.
    const isOwn = origin === undefined ? context.req.method === "GET" : origin === `http://${host}`;
    return isOwn ? next() : context.text("Unknown origin.", 403);
  };
}

export function tokenOnly(token: string): MiddlewareHandler {
  return async (context, next) =>
    isSame(context.req.path.split("/")[1] ?? "", token)
      ? next()
      : context.text("Open the address that acp-check printed. Each run has its own.", 403);
}
