import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { builtFile } from "../../support/package.js";
import type { McpState } from "../../trace/events.js";
import { MCP_CANARY } from "../../trace/marks.js";
import { sendJson, serveOnLoopback } from "../loopback.js";
import { answerMcp, showsConnection } from "./answer.js";

export type McpKind = "stdio" | "http" | "silent" | "broken";

export interface McpStub {
  /** The entry for `mcpServers`. */
  entry: McpServer;
  look(): { state: McpState; canaryInArgs?: boolean };
  close(): void;
}

export async function mcpStub(kind: McpKind, scratch: string, onFault: (error: unknown) => void): Promise<McpStub> {
  return kind === "http" ? httpStub(onFault) : stdioStub(kind, join(scratch, `mcp-${kind}.log`));
}

function stdioStub(kind: McpKind, log: string): McpStub {
  const args = [builtFile("mcp-server.js"), log, kind];
  return {
    entry: { name: kind, command: process.execPath, args, env: [{ name: "ACP_CHECK_MCP_TOKEN", value: MCP_CANARY }] },
    look: () => {
      const facts = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
      const state = (["initialized", "started"] as const).find((fact) => facts.includes(fact)) ?? "absent";
      return { state, canaryInArgs: facts.includes("canary-in-args") };
    },
    close: () => {},
  };
}

async function httpStub(onFault: (error: unknown) => void): Promise<McpStub> {
  let state: McpState = "absent";
  const server = await serveOnLoopback(
    (request, message, response) => {
      if (showsConnection(message)) state = "initialized";
      const reply = answerMcp(message);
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
    look: () => ({ state }),
    close: server.close,
  };
}
