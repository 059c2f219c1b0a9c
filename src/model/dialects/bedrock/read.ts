import { unescape as percentDecoded } from "node:querystring";
import { dig, isObject, type JsonObject, objectsAt, stringAt, tryParseJson } from "../../../support/json.js";
import type { OfferedTool, Part, ProviderRequest } from "../../request.js";
import { readAnthropic, thinkingFacts } from "../anthropic/read.js";
import {
  type AttachmentKind,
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
import { oddRootType } from "../schema-facts.js";
import { allText, entriesOf, isAbsent, jsonText } from "../values.js";

/** The field that holds each kind of attachment, and the first half of its MIME type. */
const ATTACHMENTS: [field: string, kind: AttachmentKind, family: string][] = [
  ["image", "image", "image"],
  ["audio", "audio", "audio"],
  ["video", "file", "video"],
  ["document", "file", "application"],
];
const MIME_TYPES = new Map([
  ["mp3", "audio/mpeg"],
  ["txt", "text/plain"],
  ["md", "text/markdown"],
  ["csv", "text/csv"],
  ["html", "text/html"],
]);

export function readBedrock(body: JsonObject, path: string): ProviderRequest {
  const format = dig(body, "outputConfig", "textFormat");
  const extra = body.additionalModelRequestFields;
  return {
    model: modelIn(path),
    streaming: path.endsWith("/converse-stream"),
    tools: objectsAt(body, "toolConfig", "tools").flatMap(toolOf),
    messages: [
      ...systemPrompt(readParts(body.system, blockOf)),
      ...entriesOf(body.messages).map(({ role, content }) => ({
        role: roleOf(role),
        parts: readParts(content, blockOf),
      })),
    ],
    replySchema: isObject(format)
      ? (tryParseJson(stringAt(format, "structure", "jsonSchema", "schema") ?? "") ?? {})
      : undefined,
    form: {
      noToolConfig: isAbsent(body.toolConfig) || undefined,
      ...thinkingFacts(dig(extra, "thinking") ?? dig(extra, "reasoning_config")),
    },
  };
}

const modelIn = (path: string): string => percentDecoded(/\/model\/(.*)\/[\w-]+$/.exec(path)?.[1] ?? "");

/** Claude's own request, but for what the path says. */
export function readBedrockInvoke(body: JsonObject, path: string): ProviderRequest {
  return readAnthropic({ ...body, model: modelIn(path), stream: path.endsWith("-stream") });
}

function toolOf({ toolSpec, systemTool }: JsonObject): OfferedTool[] {
  if (isObject(systemTool))
    return [{ name: stringAt(systemTool, "name") ?? "", parameters: undefined, form: { type: "systemTool" } }];
  if (!isObject(toolSpec)) return [];
  const parameters = dig(toolSpec, "inputSchema", "json") ?? undefined;
  const description = stringAt(toolSpec, "description");
  const form = { rootType: oddRootType(parameters) };
  return [{ name: stringAt(toolSpec, "name") ?? "", description, parameters, form }];
}

function blockOf(block: JsonObject): Part | Part[] {
  const { toolUse, toolResult, reasoningContent } = block;
  if (isObject(toolUse))
    return callPart({ id: stringAt(toolUse, "toolUseId"), name: stringAt(toolUse, "name") }, toolUse.input, "object");
  if (isObject(toolResult))
    return resultParts(
      { id: stringAt(toolResult, "toolUseId"), failed: toolResult.status === "error" },
      readParts(toolResult.content, contentOf),
    );
  if (!isObject(reasoningContent)) return contentOf(block);
  const redacted = stringAt(reasoningContent, "redactedContent");
  if (redacted !== undefined) return { kind: "reasoning", signature: redacted, form: { redacted: true } };
  const [text, signature] = ["text", "signature"].map((key) => stringAt(reasoningContent, "reasoningText", key));
  return { kind: "reasoning", text, signature };
}

/** A block that a result may hold too. */
function contentOf(block: JsonObject): Part {
  const text = stringAt(block, "text") ?? stringAt(block, "guardContent", "text", "text");
  if (text !== undefined) return textPart(text);
  if ("json" in block) return { ...otherPart("json"), text: jsonText(block.json) };
  const [field, kind, family] = ATTACHMENTS.find(([field]) => isObject(block[field])) ?? [];
  if (!field || !kind) return otherPart(Object.keys(block)[0]);
  const format = stringAt(block, field, "format");
  const mimeType = format && (MIME_TYPES.get(format) ?? `${family}/${format}`);
  const source = dig(block, field, "source");
  const [bytes, url] = [stringAt(source, "bytes"), stringAt(source, "s3Location", "uri")];
  if (bytes !== undefined) return attachmentIn(kind, bytes, mimeType);
  return url === undefined ? { kind, mimeType, text: allText(source) } : attachmentAt(kind, url, mimeType);
}
