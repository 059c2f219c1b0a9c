import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { builtFile } from "../../support/package.js";
import type { McpFacts } from "../../trace/events.js";
import { MCP_CANARY, marksIn, newMark } from "../../trace/marks.js";
import { sendJson, serveOnLoopback } from "../loopback.js";
import { answerMcp, factsIn, type McpMarks } from "./answer.js";

export type McpKind = "stdio" | "http" | "silent" | "broken";

const CALLS_KEPT = 20;

interface Started {
  /** The entry for `mcpServers`. */
  entry: McpServer;
  facts(): string[];
  close(): void;
}

export interface McpStub extends Omit<Started, "facts"> {
  look(): McpFacts;
}

export async function mcpStub(kind: McpKind, scratch: string, onFault: (error: unknown) => void): Promise<McpStub> {
  const marks = { tool: newMark(), result: newMark() };
  const { facts, ...started } = kind === "http" ? await httpStub(marks, onFault) : stdioStub(kind, marks, scratch);
  const look = (): McpFacts => {
    const known = facts();
    return {
      ...marks,
      state: (["initialized", "started"] as const).find((fact) => known.includes(fact)) ?? "absent",
      canaryInArgs: known.includes("canary-in-args"),
      gotSecret: known.includes("got-secret"),
      called: marksIn(known.join(" ")).slice(-CALLS_KEPT),
    };
  };
  return { ...started, look };
}

function stdioStub(kind: McpKind, { tool, result }: McpMarks, scratch: string): Started {
  const log = join(scratch, `mcp-${tool.slice(-8)}.log`);
  const args = [builtFile("mcp-server.js"), log, kind, tool, result];
  return {
    entry: { name: kind, command: process.execPath, args, env: [{ name: "ACP_CHECK_MCP_TOKEN", value: MCP_CANARY }] },
    facts: () => (existsSync(log) ? readFileSync(log, "utf8").split("\n") : []),
    close: () => {},
  };
}

async function httpStub(marks: McpMarks, onFault: (error: unknown) => void): Promise<Started> {
  const facts = new Set<string>();
  const server = await serveOnLoopback(
    (request, message, response) => {
      for (const fact of factsIn(message)) facts.add(fact);
      if (request.headers["x-check-token"] === MCP_CANARY) facts.add("got-secret");
      const reply = answerMcp(message, marks);
      if (reply) sendJson(response, 200, reply);
      else response.writeHead(request.method === "POST" ? 202 : 405).end();
    },
    { onFault },
  );
  return {
    entry: {
      type: "http",
      name: "http",
      url: `${server.url}/mcp`,
      headers: [{ name: "X-Check-Token", value: MCP_CANARY }],
    },
    facts: () => [...facts],
    close: server.close,
  };
}
