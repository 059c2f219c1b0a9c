import { readdirSync, readFileSync, readlinkSync } from "node:fs";

const LISTENING = "0A";

function socketsOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  return orNone(() => readdirSync(folder)).flatMap((name) =>
    orNone(() => /^socket:\[(\d+)/.exec(readlinkSync(`${folder}/${name}`))?.slice(1) ?? []),
  );
}

/** A process or a socket may go at any moment. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** The kernel writes an address as hexadecimal words, each with its bytes reversed. */
function readable(endpoint: string): string {
  const [address = "", port = ""] = endpoint.split(":");
  const bytes = Buffer.from(address, "hex").swap32();
  const isFour = bytes.length === 4 || bytes.toString("hex").startsWith(`${"0".repeat(20)}ffff`);
  const host = isFour
    ? bytes.subarray(-4).join(".")
    : new URL(`http://[${bytes.toString("hex").match(/.{4}/g)?.join(":")}]`).host;
  return `${host}:${Number.parseInt(port, 16)}`;
}

/** The TCP addresses that these processes are connected or connecting to, other than each other's. */
export function peersOf(pids: number[]): string[] {
  const inodes = new Set(pids.flatMap(socketsOf));
  const rows = ["tcp", "tcp6"]
    .flatMap((table) => orNone(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n")))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => inodes.has(fields[9] ?? ""));
  const portOf = (endpoint = ""): string => endpoint.slice(-4);
  const served = rows.filter(([, , , state]) => state === LISTENING).map(([, local]) => portOf(local));
  return rows
    .filter(([, local, remote]) => ![local, remote].some((end) => served.includes(portOf(end))))
    .map(([, , remote = ""]) => readable(remote));
}
