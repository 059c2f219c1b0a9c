import { isObject, type JsonObject, objectsAt, stringAt } from "../../support/json.js";

export interface OfferedTool {
  name: string;
  parameters: unknown;
}

export interface Message {
  /** `tool` is one tool's result. */
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

/** A request to the model, with its dialect taken off. */
export interface ModelRequest {
  model: string;
  streaming: boolean;
  tools: OfferedTool[];
  messages: Message[];
  /** Present when the reply must be JSON. `{}` if any JSON will do. */
  replySchema?: unknown;
}

export interface ToolUse {
  id: string;
  name: string;
  input: JsonObject;
}

export interface ModelReply {
  id: string;
  model: string;
  /** The text, in the pieces in which it is streamed. */
  tokens: string[];
  calls: ToolUse[];
  ending: "done" | "max-tokens" | "refusal";
}

/** Server-sent events: those before the text, one for each token, and those after. */
export interface Frames {
  opening: string[];
  tokens: string[];
  closing: string[];
}

export interface Dialect {
  name: string;
  route: RegExp;
  read(body: JsonObject, path: string): ModelRequest;
  whole(reply: ModelReply): JsonObject;
  stream(reply: ModelReply): Frames;
  error(status: number, message: string): JsonObject;
}

/** Small, so that no agent decides to compact its history. */
export const TOKENS = { input: 20, output: 10, total: 30 };

export const dataFrame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;
export const namedFrame = (type: string, data: JsonObject): string => `event: ${type}\n${dataFrame({ type, ...data })}`;

/** The text of content that is a string, a part, or a list of parts. */
export function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  if (isObject(content)) return stringAt(content, "text") ?? "";
  return typeof content === "string" ? content : "";
}

export function roleOf(role: unknown): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  if (role === "assistant" || role === "model") return "assistant";
  return role === "tool" || role === "function" ? "tool" : "user";
}

export function toolsOf(declarations: JsonObject[]): OfferedTool[] {
  return declarations.flatMap(({ name, ...declared }) => {
    const parameters = declared.parameters ?? declared.input_schema ?? declared.parametersJsonSchema;
    return typeof name === "string" ? { name, parameters } : toolsOf(objectsAt(declared, "functionDeclarations"));
  });
}

export function openAiError(status: number, message: string): JsonObject {
  return {
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code: null },
  };
}
