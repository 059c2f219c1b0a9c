// Which requests are for a model, whatever host they name.

import type { IncomingMessage } from "node:http";
import { isWebSocket } from "../../machine/http/connections.js";
import { isObject } from "../../support/json.js";
import { DIALECTS } from "../dialects/index.js";
import { lookUp } from "../lookups.js";
import { isLoopback } from "./hosts.js";

const CONTENT = ["messages", "input", "contents", "prompt", "instances", "inputText"];
const KEY_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
const MODEL_IN_PATH = /\/(models?|deployments)\/[^/]+[:/]\w/;
const OLLAMA_PORT = "11434";

/** A request that a provider would charge for, or that holds a prompt. The scripted model may lack its route. */
export function isModelCall(request: IncomingMessage, target: URL, body: unknown): boolean {
  const path = target.pathname;
  const isKnownRoute = DIALECTS.some(({ route }) => route.test(path));
  if (isWebSocket(request)) return isKnownRoute || /\/realtime$|BidiGenerateContent/.test(path);
  if (request.method !== "POST") return false;
  // Other services have a /messages too, such as an MCP server or a chat. What cannot be read must not pass.
  if (!isObject(body)) return isKnownRoute && body === undefined && !isForm(request);
  const hasContent = CONTENT.some((key) => body[key] !== undefined);
  const namesModel = typeof body.model === "string";
  if (isKnownRoute) return hasContent || namesModel;
  // On loopback, a model's name beside a prompt may be one part of the agent talking to another.
  const mayBeProvider = !isLoopback(target) || /completions?$|tokens$/i.test(path);
  return hasContent && mayBeProvider && (namesModel || MODEL_IN_PATH.test(path));
}

const isForm = ({ headers }: IncomingMessage): boolean => /form/.test(headers["content-type"] ?? "");

/** A free question to a provider, such as for its models. A host that may be reached answers that itself. */
export function isLookup({ headers }: IncomingMessage, target: URL, mayReach: boolean): boolean {
  if (lookUp(target.pathname) === undefined) return false;
  if (target.port === OLLAMA_PORT) return true;
  // Any host has a root.
  if (mayReach || target.pathname === "/") return false;
  return /\/v\d/.test(target.pathname) || KEY_HEADERS.some((name) => headers[name]);
}
