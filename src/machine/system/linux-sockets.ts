import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Sockets } from "./system.js";

const LISTENING = "0A";

/** Nothing for a process that hides them. One that has gone has none. */
export function descriptorNamesOf(pid: number): string[] | undefined {
  try {
    return readdirSync(`/proc/${pid}/fd`);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? [] : undefined;
  }
}

function inodesOf(pid: number): string[] {
  // The standard streams may be sockets too, but not of the network.
  return (descriptorNamesOf(pid) ?? [])
    .filter((name) => Number(name) > 2)
    .flatMap((name) => orNone(() => /^socket:\[(\d+)/.exec(readlinkSync(`/proc/${pid}/fd/${name}`))?.slice(1) ?? []));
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

/** The rows of the kernel's TCP tables that belong to these processes. */
function rowsOf(pids: number[]): { pid: number; local: string; remote: string; isListening: boolean }[] {
  const owners = new Map(pids.flatMap((pid) => inodesOf(pid).map((inode) => [inode, pid])));
  // The kernel takes some milliseconds over each table.
  return (owners.size > 0 ? ["tcp", "tcp6"] : [])
    .flatMap((table) => orNone(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n")))
    .map((line) => line.trim().split(/\s+/))
    .flatMap(([, local = "", remote = "", state, , , , , , inode = ""]) => {
      const pid = owners.get(inode);
      return pid === undefined ? [] : { pid, local, remote, isListening: state === LISTENING };
    });
}

/** The TCP addresses that these processes are connected or connecting to, other than each other's. */
export function peersOf(pids: number[]): string[] {
  const rows = rowsOf(pids);
  const portOf = (endpoint: string): string => endpoint.slice(-4);
  const served = rows.filter(({ isListening }) => isListening).map(({ local }) => portOf(local));
  return rows
    .filter(({ local, remote }) => ![local, remote].some((end) => served.includes(portOf(end))))
    .map(({ remote }) => readable(remote));
}

export function socketsOf(pids: number[]): Sockets | undefined {
  const rows = rowsOf(pids);
  const listening = rows.flatMap(({ pid, local, isListening }) =>
    isListening ? { pid, address: readable(local) } : [],
  );
  const isWhole = existsSync("/proc/net/tcp") && pids.every(descriptorNamesOf);
  return isWhole || listening.length > 0 ? { listening, connections: rows.length - listening.length } : undefined;
}
