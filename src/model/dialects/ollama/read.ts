import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import type { Message, Part, ProviderRequest } from "../../request.js";
import { attachmentIn, callPart, openAiPart, readParts, resultParts, roleOf, systemPrompt } from "../parts.js";
import { entriesOf, oddShape } from "../values.js";

export function readOllama(body: JsonObject): ProviderRequest {
  const anyJson = body.format === "json" ? {} : undefined;
  return {
    model: stringAt(body, "model") ?? "",
    streaming: body.stream !== false,
    tools: objectsAt(body, "tools").map((tool) => ({
      name: stringAt(tool, "function", "name") ?? "",
      description: stringAt(tool, "function", "description"),
      parameters: dig(tool, "function", "parameters") ?? undefined,
    })),
    messages: entriesOf(body.messages).map(messageOf),
    replySchema: isObject(body.format) ? body.format : anyJson,
  };
}

export function readOllamaGenerate(body: JsonObject): ProviderRequest {
  const request = readOllama({ ...body, tools: [], messages: [{ content: body.prompt, images: body.images }] });
  return { ...request, messages: [...systemPrompt(readParts(body.system, openAiPart)), ...request.messages] };
}

function messageOf(message: JsonObject): Message {
  const role = roleOf(stringAt(message, "role")?.toLowerCase());
  const images = Array.isArray(message.images) ? message.images.filter((image) => typeof image === "string") : [];
  const content = [...readParts(message.content, openAiPart), ...images.map((image) => attachmentIn("image", image))];
  const thinking = stringAt(message, "thinking");
  const thoughts: Part[] = thinking ? [{ kind: "reasoning", text: thinking }] : [];
  const calls = entriesOf(message.tool_calls).map((call) =>
    callPart(
      { id: stringAt(call, "id"), name: stringAt(call, "function", "name") },
      dig(call, "function", "arguments") ?? {},
      "object",
    ),
  );
  const result = { id: stringAt(message, "tool_call_id"), name: stringAt(message, "tool_name") };
  return {
    role,
    parts: role === "tool" ? resultParts(result, content) : [...thoughts, ...content, ...calls],
    form: { content: oddShape(message.content, "string", "empty-string", "absent") },
  };
}
