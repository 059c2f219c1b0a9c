// MCP's Streamable HTTP transport, with sessions for the revisions that have them.
import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import { dig, type JsonObject, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { sendJson } from "../http/loopback.js";
import { dataFrame, EVENT_STREAM } from "../http/sse.js";
import type { McpResponder } from "./answer.js";
import {
  flawIn,
  HANDSHAKE_REVISIONS,
  isRequest,
  isStateless,
  MCP_ERROR,
  revisionIn,
  STATELESS_REVISION,
  unsupportedRevision,
} from "./requests.js";

export const MCP_PATH = "/mcp";

export type Transport = (request: IncomingMessage, body: unknown, response: ServerResponse) => void;

type Refusal = [status: number, error: RpcError];

const refusal = (status: number, message: string): Refusal => [status, { code: MCP_ERROR.server, message }];

export const messageFrame = (message: unknown): string => `event: message\n${dataFrame(message)}`;

/** The Python SDK takes wildcards, though the TypeScript one does not. */
const accepts = ({ accept = "" }: IncomingHttpHeaders, type: string): boolean =>
  [type, type.replace(/\/.*/, "/*"), "*/*"].some((range) => accept.toLowerCase().includes(range));

/** What is wrong with a POST on either transport. */
export function refusalOfBody(headers: IncomingHttpHeaders, body: unknown): Refusal | undefined {
  if (!/^application\/json\b/i.test(headers["content-type"] ?? ""))
    return refusal(415, "The Content-Type header must be application/json");
  const flaw = [body]
    .flat()
    .map(flawIn)
    .find((error) => error?.code === ERROR.parse || error?.code === ERROR.invalidRequest);
  return flaw && [400, flaw];
}

const decoded = (header: unknown): unknown =>
  typeof header === "string"
    ? header.replace(/^=\?base64\?(.*)\?=$/, (_, data) => Buffer.from(data, "base64").toString())
    : header;

/** In the stateless revision, headers repeat parts of the body. */
function refusalOfMirrors(headers: IncomingHttpHeaders, request: unknown): Refusal | undefined {
  const flaw = flawIn(request);
  if (flaw) return [400, flaw];
  const method = stringAt(request, "method");
  const mirrored = {
    "MCP-Protocol-Version": revisionIn(request),
    "Mcp-Method": method,
    "Mcp-Name": method === "tools/call" ? dig(request, "params", "name") : undefined,
  };
  const [name, due] =
    Object.entries(mirrored).find(
      ([key, value]) => value !== undefined && decoded(headers[key.toLowerCase()]) !== value,
    ) ?? [];
  return name
    ? [400, { code: MCP_ERROR.headerMismatch, message: `The ${name} header must be ${show(due)}` }]
    : undefined;
}

export function streamableHttp(responder: McpResponder): Transport {
  const sessions = new Set<unknown>();

  const refusalOfSession = (headers: IncomingHttpHeaders): Refusal | undefined => {
    const { "mcp-session-id": session, "mcp-protocol-version": revision } = headers;
    if (revision !== undefined && !HANDSHAKE_REVISIONS.includes(String(revision)))
      return [400, unsupportedRevision(revision)];
    if (session === undefined) return refusal(400, "The Mcp-Session-Id header that initialize gave is missing");
    return sessions.has(session) ? undefined : refusal(404, "No session has that Mcp-Session-Id");
  };

  const refusalOf = (headers: IncomingHttpHeaders, body: unknown): Refusal | undefined => {
    if (!accepts(headers, "application/json") || !accepts(headers, EVENT_STREAM))
      return refusal(406, `The Accept header must list application/json and ${EVENT_STREAM}`);
    const ofBody = refusalOfBody(headers, body);
    if (ofBody || stringAt(body, "method") === "initialize") return ofBody;
    const hasNoSession =
      headers["mcp-protocol-version"] === STATELESS_REVISION ||
      (isStateless(body) && !HANDSHAKE_REVISIONS.includes(revisionIn(body) as string));
    if (!hasNoSession) return refusalOfSession(headers);
    return isRequest(body) ? refusalOfMirrors(headers, body) : undefined;
  };

  return ({ method, headers, url }, body, response) => {
    if (url?.split("?")[0] !== MCP_PATH) return void response.writeHead(404).end();
    if (method === "DELETE" && sessions.delete(headers["mcp-session-id"])) return void response.end();
    if (method !== "POST") return void response.writeHead(405, { allow: "POST, DELETE" }).end();
    const refused = refusalOf(headers, body);
    if (refused) return sendJson(response, refused[0], responder.refuse(body, refused[1]));
    const replies = [body].flat().flatMap<JsonObject>((message) => responder.answer(message) ?? []);
    const [reply] = replies;
    if (!reply) return void response.writeHead(202).end();
    // A client must take either form of reply, so it gets both.
    if (Array.isArray(body) || (stringAt(body, "method") === "tools/call" && reply.result))
      return void response.writeHead(200, { "content-type": EVENT_STREAM }).end(replies.map(messageFrame).join(""));
    if (stringAt(body, "method") === "initialize" && reply.result) {
      const session = randomUUID();
      sessions.add(session);
      response.setHeader("mcp-session-id", session);
    }
    const isUnknown = isStateless(body) && dig(reply, "error", "code") === ERROR.methodNotFound;
    sendJson(response, isUnknown ? 404 : 200, reply);
  };
}
