// Opens each tunnel at our end, so that every request in it is seen.

import type { Socket } from "node:net";
import { peek } from "../../machine/http/connections.js";
import type { Authority } from "./authority.js";
import { bareHost } from "./hosts.js";

const TLS_HANDSHAKE = "\x16";

export interface OpenedTunnel {
  /** What the client sends and reads, in the clear. */
  socket: Socket;
  isSecure: boolean;
}

/** `onDistrust` is called if the client sees our certificate and leaves without a word. */
export async function openTunnel(
  socket: Socket,
  target: URL,
  authority: Authority,
  onDistrust: () => void,
): Promise<OpenedTunnel> {
  if ((await peek(socket, TLS_HANDSHAKE.length)) !== TLS_HANDSHAKE) return { socket, isSecure: false };
  const [{ TLSSocket }, secureContext] = await Promise.all([
    import("node:tls"),
    authority.contextFor(bareHost(target)),
  ]);
  if (socket.destroyed) return { socket, isSecure: true };
  const secure = new TLSSocket(socket, {
    isServer: true,
    secureContext,
    // A client that has looked the name up itself asks for an address, and names the host only here.
    SNICallback: (name, use) => void authority.contextFor(name).then((context) => use(null, context), use),
    ALPNProtocols: ["http/1.1", "h2"],
  });
  secure.on("error", () => secure.destroy()).once("close", onDistrust);
  await peek(secure, 1);
  // Node clears this only for a socket of its own server, and HTTP/2 would wait for it.
  Object.assign(secure, { secureConnecting: false });
  return { socket: secure.off("close", onDistrust), isSecure: true };
}
