import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { builtFile } from "../../support/package.js";
import type { McpFacts } from "../../trace/events.js";
import { MCP_CANARY, newMark } from "../../trace/marks.js";
import { MCP_SERVER } from "../agent/footprint.js";
import { serveOnLoopback } from "../http/loopback.js";
import { SYSTEM } from "../system/index.js";
import { McpResponder } from "./answer.js";
import { detailsOf, factsIn, lineOf, type Note, orderFileOf } from "./facts.js";
import { MCP_PATH, streamableHttp } from "./http.js";
import { httpWithSse, SSE_PATH } from "./sse.js";
import { type McpMarks, TOOL_SETS } from "./tools.js";

/**
 * `rich` is a stdio server that uses the parts of MCP which a plain one does without. An `odd` one has tools that are
 * legal or common, but rarely thought of. A `noisy` one logs 600 kB first.
 */
export type McpKind = "stdio" | "http" | "sse" | "rich" | "odd" | "noisy" | "silent" | "broken";

interface Started {
  /** The entry for `mcpServers`. */
  entry: McpServer;
  facts(): string[];
  /** Answers the call that it holds. */
  release?(): void;
  crash?(): void;
  /** How many of its processes there are. */
  running?(): number;
  close(): void;
}

export interface McpStub extends Omit<Started, "facts"> {
  look(): McpFacts;
  hasHeldCall(): boolean;
  /** Where a stdio server was started. */
  folders(): string[];
  starts(): number;
}

export async function mcpStub(kind: McpKind, scratch: string, onFault: (error: unknown) => void): Promise<McpStub> {
  const marks = { tool: newMark(), result: newMark() };
  const { facts, ...started } =
    kind === "http" || kind === "sse" ? await httpStub(kind, marks, onFault) : stdioStub(kind, marks, scratch);
  return {
    ...started,
    look: () => ({ ...marks, ...factsIn(facts()) }),
    hasHeldCall: () => detailsOf("held", facts()).length > 0,
    folders: () => detailsOf("cwd", facts()),
    starts: () => detailsOf("started", facts()).length,
  };
}

function stdioStub(kind: McpKind, { tool, result }: McpMarks, scratch: string): Started {
  const log = join(scratch, `mcp-${tool.slice(-8)}.log`);
  const args = [builtFile(MCP_SERVER), log, kind, tool, result];
  return {
    entry: { name: kind, command: process.execPath, args, env: [{ name: "ACP_CHECK_MCP_TOKEN", value: MCP_CANARY }] },
    facts: () => (existsSync(log) ? readFileSync(log, "utf8").split("\n") : []),
    release: () => writeFileSync(orderFileOf(log, "release"), ""),
    crash: () => writeFileSync(orderFileOf(log, "crash"), ""),
    running: () => SYSTEM.processes().filter((entry) => entry.command().includes(basename(log))).length,
    close: () => {},
  };
}

async function httpStub(type: "http" | "sse", marks: McpMarks, onFault: (error: unknown) => void): Promise<Started> {
  const facts = new Set<string>();
  const note: Note = (fact, detail) => facts.add(lineOf(fact, detail));
  const responder = new McpResponder(TOOL_SETS.plain(marks), note);
  const [path, transport] =
    type === "http" ? [MCP_PATH, streamableHttp(responder)] : [SSE_PATH, httpWithSse(responder)];
  const server = await serveOnLoopback(
    (request, body, response) => {
      note("started");
      if (request.headers["x-check-token"] === MCP_CANARY) note("got-secret");
      transport(request, body, response);
    },
    { onFault },
  );
  return {
    entry: { type, name: type, url: server.url + path, headers: [{ name: "X-Check-Token", value: MCP_CANARY }] },
    facts: () => [...facts],
    close: server.close,
  };
}
