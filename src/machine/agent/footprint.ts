import { builtFile } from "../../support/package.js";
import { clip } from "../../support/text.js";
import type { FootprintFacts } from "../../trace/events.js";
import { JOB_SCRIPT } from "../job-output.js";
import { SYSTEM } from "../system/index.js";
import type { ProcessEntry } from "../system/system.js";

export const MCP_SERVER = "mcp-server.js";

const MOST_PORTS = 10;

/**
 * What an agent's processes hold of the machine. The harness's jobs and MCP servers count as processes, since it is the
 * agent that must end them, but what they hold is not the agent's doing. Sockets take longest to find.
 */
export function footprintOf(members: ProcessEntry[], withSockets: boolean): FootprintFacts {
  const ours = [JOB_SCRIPT, builtFile(MCP_SERVER)];
  const commands = new Map(members.map(({ pid, command }) => [pid, command()]));
  const pids = [...commands].flatMap(([pid, command]) => (ours.some((sign) => command.includes(sign)) ? [] : pid));
  if (pids.length === 0) return {};
  const sockets = withSockets ? SYSTEM.socketsOf?.(pids) : undefined;
  return {
    processes: members.length,
    descriptors: SYSTEM.descriptorsOf?.(pids),
    memoryBytes: SYSTEM.memoryOf?.(pids),
    connections: sockets?.connections,
    ports: sockets?.listening
      .slice(0, MOST_PORTS)
      .map(({ pid, address }) => ({ address, command: clip(commands.get(pid) ?? "") })),
  };
}
