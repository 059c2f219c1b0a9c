// Runs ahead of each Node program of the agent. Node's clients ignore the proxy variables, so their connections are moved here.
// Other protocols, such as a database's, are left alone.

import type net from "node:net";
import type tls from "node:tls";
import { JOB_SCRIPT } from "../../machine/job-output.js";
import { INSTALLER, SILENT_TUNNEL } from "./tunnel-words.js";

type Options = net.TcpNetConnectOpts & tls.ConnectionOptions & { _agentKey?: string; headers?: object };

const INSTALL_STEP = /^((pre|post)?install|prepare)$/;

const { ACP_CHECK_GATEWAY: address, npm_lifecycle_event: npmStep = "" } = process.env;
const [, script = ""] = process.argv;

// A run starts its job some two hundred times, and that makes no request.
if (address && !script.endsWith(JOB_SCRIPT)) leadTo(new URL(address));

function leadTo(gateway: URL): void {
  const [sockets, secure] = [require("node:net") as typeof net, require("node:tls") as typeof tls];
  const connect = sockets.connect;

  // Node's own agents leave a key on the options, and a request with no agent its headers. Fetch says that it is about to connect.
  let fetchConnects = false;
  require("node:diagnostics_channel").subscribe("undici:client:beforeConnect", () => {
    fetchConnects = true;
  });
  const isToMove = ({ host, port, path, socket, ALPNProtocols, _agentKey, headers }: Options): boolean =>
    Boolean(fetchConnects || _agentKey || headers || /\b(h2|http\/1\.1)\b/.test(String(ALPNProtocols))) &&
    Boolean(port && !path && !socket) &&
    `${host}:${port}` !== gateway.host;

  // The client is handed its socket at once, so the gateway must not answer this CONNECT.
  const tunnelTo = ({ host = "localhost", port, timeout, signal }: Options): net.Socket => {
    const socket = connect({ host: gateway.hostname, port: Number(gateway.port), noDelay: true, timeout, signal });
    const target = `${sockets.isIPv6(host) ? `[${host}]` : host}:${port}`;
    const isInstaller = INSTALL_STEP.test(npmStep) || /[\\/]corepack[\\/]/.test(process.mainModule?.filename ?? "");
    const login = btoa(`${isInstaller ? INSTALLER : gateway.username}:${gateway.password}`);
    socket.write(`CONNECT ${target} HTTP/1.1\r\nproxy-authorization: Basic ${login}\r\n${SILENT_TUNNEL}: 1\r\n\r\n`);
    return socket;
  };
  const moving =
    <Socket extends net.Socket>(
      usual: (...args: never[]) => Socket,
      moved: (options: Options) => Socket,
      event: string,
    ) =>
    (...args: unknown[]): Socket => {
      const [[first, second], onConnect] = [args, args.at(-1)];
      const address =
        typeof first === "object" ? {} : { port: first, ...(typeof second === "string" && { host: second }) };
      const options = { ...address, ...args.find((arg) => typeof arg === "object") } as Options;
      const moves = isToMove(options);
      fetchConnects = false;
      if (!moves) return usual(...(args as never[]));
      const socket = moved(options);
      return typeof onConnect === "function" ? socket.once(event, onConnect as () => void) : socket;
    };
  const connectSecurely = secure.connect;
  const plain = moving(connect, tunnelTo, "connect");
  Object.assign(sockets, { connect: plain, createConnection: plain });
  Object.assign(secure, {
    connect: moving(
      connectSecurely,
      (options) => connectSecurely({ ...options, socket: tunnelTo(options) }),
      "secureConnect",
    ),
  });
}
