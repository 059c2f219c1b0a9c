// MCP's older transport over HTTP: the client posts its messages, and all replies come on one stream.
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { sendJson } from "../http/loopback.js";
import { EVENT_STREAM } from "../http/sse.js";
import type { McpResponder } from "./answer.js";
import { messageFrame, refusalOfBody, type Transport } from "./http.js";
import { MCP_ERROR } from "./requests.js";

export const SSE_PATH = "/sse";

export function httpWithSse(responder: McpResponder): Transport {
  /** By the address to which each one's client posts. */
  const streams = new Map<string, ServerResponse>();
  return ({ method, headers, url = "" }, body, response) => {
    const stream = streams.get(url);
    if (method === "GET" && url === SSE_PATH) {
      const endpoint = `/messages?sessionId=${randomUUID()}`;
      streams.set(endpoint, response);
      response.once("close", () => streams.delete(endpoint));
      response.writeHead(200, { "content-type": EVENT_STREAM }).write(`event: endpoint\ndata: ${endpoint}\n\n`);
    } else if (method !== "POST") response.writeHead(404).end();
    else if (!stream) {
      const message = "Messages must be posted to the address that the stream's endpoint event gives";
      sendJson(response, url === SSE_PATH ? 405 : 404, responder.refuse(body, { code: MCP_ERROR.server, message }));
    } else {
      const refused = refusalOfBody(headers, body);
      if (refused) return sendJson(response, 400, responder.refuse(body, refused[1]));
      response.writeHead(202).end();
      const reply = responder.answer(body);
      if (reply) stream.write(messageFrame(reply));
    }
  };
}
