import type { IncomingHttpHeaders } from "node:http";
import { unescape as percentDecoded } from "node:querystring";
import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import type { Form } from "../../../trace/outline.js";
import type { OfferedTool, Part, ProviderRequest } from "../../request.js";
import {
  attachmentAt,
  attachmentIn,
  callPart,
  otherPart,
  readParts,
  resultParts,
  roleOf,
  systemPrompt,
  textPart,
} from "../parts.js";
import { anthropicSchemaFacts } from "../schema-facts.js";
import { allText, entriesOf, firstMissing, isAbsent, jsonText } from "../values.js";

const ROLES: unknown[] = ["user", "assistant", "system"];

export function readAnthropic(body: JsonObject, headers: IncomingHttpHeaders = {}): ProviderRequest {
  const isInterleaved = allText([headers["anthropic-beta"], body.anthropic_beta]).includes("interleaved-thinking");
  const thinking = thinkingFacts(body.thinking);
  const isOverLimit = typeof body.max_tokens === "number" && Number(thinking.thinkingBudget) >= body.max_tokens;
  return {
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: objectsAt(body, "tools").map(toolOf),
    messages: [
      ...systemPrompt(readParts(body.system, blockOf)),
      ...entriesOf(body.messages).map(({ role, content }) => ({
        role: roleOf(role),
        parts: readParts(content, blockOf),
        form: { role: ROLES.includes(role) ? undefined : jsonText(role) || "absent" },
      })),
    ],
    replySchema: dig(body, "output_config", "format", "schema") ?? dig(body, "output_format", "schema"),
    form: {
      missing: firstMissing(body, "model", "messages", "max_tokens"),
      ...cacheFacts(body),
      ...thinking,
      budgetOverLimit: (isOverLimit && !isInterleaved) || undefined,
      sampling: samplingIn(body),
    },
  };
}

/** Claude's own request, but for the model, which the path names. */
export function readVertexAnthropic(body: JsonObject, path: string, headers?: IncomingHttpHeaders): ProviderRequest {
  return readAnthropic({ ...body, model: percentDecoded(/([^/]*):\w+$/.exec(path)?.[1] ?? "") }, headers);
}

/** The first parameter that asks for other than the usual sampling. */
function samplingIn({ temperature, top_p, top_k }: JsonObject): string | undefined {
  if (!isAbsent(temperature) && temperature !== 1) return "temperature";
  if (typeof top_p === "number" && top_p < 0.99) return "top_p";
  return isAbsent(top_k) ? undefined : "top_k";
}

export function thinkingFacts(thinking: unknown): Form {
  const budget = dig(thinking, "budget_tokens");
  return { thinking: stringAt(thinking, "type"), thinkingBudget: typeof budget === "number" ? budget : undefined };
}

function toolOf(tool: JsonObject): OfferedTool {
  const type = stringAt(tool, "type") ?? "custom";
  return {
    name: stringAt(tool, "name") ?? (type === "custom" ? "" : type),
    description: stringAt(tool, "description"),
    parameters: tool.input_schema ?? undefined,
    form: type === "custom" ? anthropicSchemaFacts(tool.input_schema) : { type },
  };
}

function blockOf(block: JsonObject): Part | Part[] {
  switch (block.type) {
    case "thinking":
      return { kind: "reasoning", text: stringAt(block, "thinking"), signature: stringAt(block, "signature") };
    case "redacted_thinking":
      return { kind: "reasoning", signature: stringAt(block, "data"), form: { redacted: true } };
    case "tool_use":
      return callPart({ id: stringAt(block, "id"), name: stringAt(block, "name") }, block.input, "object");
    case "tool_result":
      return resultParts(
        { id: stringAt(block, "tool_use_id"), failed: block.is_error === true },
        readParts(block.content, contentOf),
      );
    default:
      return contentOf(block);
  }
}

/** A block that a result may hold too. */
function contentOf(block: JsonObject): Part {
  const type = stringAt(block, "type");
  if (type === "text") return textPart(stringAt(block, "text") ?? "");
  if (type !== "image" && type !== "document")
    return { ...otherPart(type), text: allText(block.text ?? block.content ?? block.tool_name) };
  const kind = type === "image" ? "image" : "file";
  const source = isObject(block.source) ? block.source : {};
  const mimeType = stringAt(source, "media_type");
  if (source.type === "text") return { kind, mimeType, text: stringAt(source, "data") };
  if (source.type === "content") {
    const texts = objectsAt(source, "content").map(({ text }) => text);
    return { kind, text: stringAt(source, "content") ?? allText(texts) };
  }
  const data = stringAt(source, "data");
  if (data !== undefined) return attachmentIn(kind, data, mimeType);
  return attachmentAt(kind, stringAt(source, "url") ?? stringAt(source, "file_id"), mimeType);
}

const lifeOf = (holder: JsonObject | undefined): string | undefined =>
  isObject(holder?.cache_control) ? (stringAt(holder, "cache_control", "ttl") ?? "5m") : undefined;

/** Of a request to Anthropic, whose own `cache_control` stands for one on its last block. */
function cacheFacts(body: JsonObject): Form {
  const messages = objectsAt(body, "messages");
  const blocks = [
    ...objectsAt(body, "tools"),
    ...objectsAt(body, "system"),
    ...messages.flatMap((message) => objectsAt(message, "content")),
  ];
  const [ofRequest, ofLast] = [lifeOf(body), lifeOf(objectsAt(messages.at(-1), "content").at(-1))];
  const lives = [...blocks.map(lifeOf), ofLast ? undefined : ofRequest].filter((life) => life !== undefined);
  return {
    cacheMarks: lives.length || undefined,
    longCacheLater: (lives.includes("5m") && lives.lastIndexOf("1h") > lives.indexOf("5m")) || undefined,
    twoCacheLives: (ofRequest && ofLast && ofRequest !== ofLast) || undefined,
  };
}
