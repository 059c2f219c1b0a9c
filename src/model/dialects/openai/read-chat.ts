import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import type { Message, OfferedTool, Part, ProviderRequest } from "../../request.js";
import { callPart, openAiPart, readParts, resultParts, roleOf } from "../parts.js";
import { openAiSchemaFacts } from "../schema-facts.js";
import { entriesOf, firstMissing, isAbsent, oddShape, shapeOf } from "../values.js";

export function readOpenAiChat(body: JsonObject, path: string): ProviderRequest {
  const streaming = body.stream === true;
  return {
    model: stringAt(body, "model") ?? "",
    streaming,
    tools: objectsAt(body, "tools").map(toolOf),
    messages: entriesOf(body.messages).map(messageOf),
    replySchema: stringAt(body, "response_format", "type")?.startsWith("json")
      ? (dig(body, "response_format", "json_schema", "schema") ?? {})
      : undefined,
    form: {
      // On Azure the path names the model.
      missing: firstMissing(body, "messages", ...(path.includes("/deployments/") ? [] : ["model"])),
      streamOptionsAlone: (!streaming && !isAbsent(body.stream_options)) || undefined,
      toolChoiceAlone: (isAbsent(body.tools) && !isAbsent(body.tool_choice)) || undefined,
    },
  };
}

function toolOf(tool: JsonObject): OfferedTool {
  const type = stringAt(tool, "type") ?? "function";
  const declared = [tool.function, tool.custom].find(isObject) ?? tool;
  return {
    name: stringAt(declared, "name") ?? (type === "function" ? "" : type),
    description: stringAt(declared, "description"),
    parameters: declared.parameters ?? undefined,
    form: type === "function" ? openAiSchemaFacts(declared.parameters, declared.strict) : { type },
  };
}

function messageOf(message: JsonObject): Message {
  const role = roleOf(message.role);
  const content = readParts(message.content, openAiPart);
  const calls = entriesOf(message.tool_calls).map(callOf);
  const legacyCalls = isObject(message.function_call) ? [callOf({ function: message.function_call })] : [];
  const reasoning = stringAt(message, "reasoning_content") ?? stringAt(message, "reasoning");
  const thoughts: Part[] = reasoning ? [{ kind: "reasoning", text: reasoning }] : [];
  const result = { id: stringAt(message, "tool_call_id"), name: stringAt(message, "name") };
  return {
    role,
    parts: role === "tool" ? resultParts(result, content) : [...thoughts, ...content, ...calls, ...legacyCalls],
    form: {
      content: oddShape(message.content, "string", "empty-string", "list", ...(calls.length > 0 ? ["absent"] : [])),
      emptyCalls: shapeOf(message.tool_calls) === "empty-list" || undefined,
      legacy: message.role === "function" || legacyCalls.length > 0 || undefined,
      speaksOtherwise: !isAbsent(message.refusal ?? message.audio) || undefined,
    },
  };
}

function callOf(call: JsonObject): Part {
  const called = [call.function, call.custom].find(isObject) ?? {};
  const facts = { id: stringAt(call, "id"), name: stringAt(called, "name") };
  return callPart(facts, called.arguments ?? called.input, "string");
}
