// Looks whether a server of the user's is up. Only addresses of this machine are ever tried, and no name is looked up.
import { connect, isIP } from "node:net";

const ANSWER_MS = 2000;

/** Nothing for a URL whose host is not on loopback. */
export function loopbackAddressesOf({ hostname }: URL): string[] | undefined {
  if (hostname === "localhost") return ["127.0.0.1", "::1"];
  if (hostname === "[::1]") return ["::1"];
  return isIP(hostname) === 4 && hostname.startsWith("127.") ? [hostname] : undefined;
}

/** A server that is too busy to take the connection is there all the same. */
export function isListening(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: ANSWER_MS });
    const end = (isThere: boolean) => (): void => {
      socket.destroy();
      resolve(isThere);
    };
    socket.on("connect", end(true)).on("timeout", end(true)).on("error", end(false));
  });
}

/** The status that a URL has at this address. No proxy is used, and no redirect is followed. */
export async function statusOf(url: URL, hostname: string): Promise<number | undefined> {
  const { get } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  // A mock's certificate is its own, and nothing is sent to it or read from it.
  const options = { hostname, headers: { host: url.host }, agent: false, rejectUnauthorized: false };
  return new Promise((resolve) => {
    get(url, { ...options, signal: AbortSignal.timeout(ANSWER_MS) }, (response) => {
      resolve(response.statusCode);
      response.destroy();
    }).on("error", () => resolve(undefined));
  });
}
