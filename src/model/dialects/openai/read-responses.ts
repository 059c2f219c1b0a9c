import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import type { Message, OfferedTool, Part, ProviderRequest } from "../../request.js";
import type { StoredReplies } from "../../stored-replies.js";
import { callPart, openAiPart, otherPart, readParts, resultParts, roleOf, systemPrompt, textPart } from "../parts.js";
import { openAiSchemaFacts } from "../schema-facts.js";
import { allText, entriesOf, isAbsent, oddShape } from "../values.js";

export function readOpenAiResponses(body: JsonObject, _path: string, stored: StoredReplies): ProviderRequest {
  const items = typeof body.input === "string" ? [{ content: body.input }] : entriesOf(body.input);
  const previousId = stringAt(body, "previous_response_id") || undefined;
  const conversation = stringAt(body, "conversation") ?? stringAt(body, "conversation", "id");
  const previous = stored.response(previousId ?? stored.latestIn(conversation) ?? "");
  const stores = body.store !== false;
  return {
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: [
      ...toolsIn(body),
      ...(previous?.tools ?? []),
      ...items.flatMap(toolsIn).map((tool) => ({ ...tool, form: { ...tool.form, inInput: true } })),
    ],
    messages: [
      ...systemPrompt(readParts(body.instructions, openAiPart)),
      ...(previous?.messages ?? []),
      ...items.map((item) => messageOf(item, stored)),
    ],
    replySchema: stringAt(body, "text", "format", "type")?.startsWith("json")
      ? (dig(body, "text", "format", "schema") ?? {})
      : undefined,
    isAside: asksForCompaction(body) || undefined,
    stores,
    conversation,
    form: {
      unstored: !stores || undefined,
      storedMessages: previous?.messages.length,
      unknownPrevious: previous ? undefined : previousId,
      partial: previous?.partial || (previousId && !previous) || !isAbsent(body.conversation) ? true : undefined,
    },
  };
}

export const asksForCompaction = (body: JsonObject): boolean =>
  objectsAt(body, "input").at(-1)?.type === "compaction_trigger";

export function readOpenAiCompact(body: JsonObject, path: string, stored: StoredReplies): ProviderRequest {
  return { ...readOpenAiResponses(body, path, stored), streaming: false, stores: false, isAside: true };
}

function toolsIn(holder: JsonObject): OfferedTool[] {
  return objectsAt(holder, "tools").flatMap((tool) =>
    tool.type === "namespace"
      ? objectsAt(tool, "tools").map((inner) => ({ ...toolOf(inner), namespace: stringAt(tool, "name") }))
      : toolOf(tool),
  );
}

function toolOf(tool: JsonObject): OfferedTool {
  const type = stringAt(tool, "type") ?? "function";
  const declared = tool.name === undefined && isObject(tool.function) ? tool.function : tool;
  return {
    name: stringAt(declared, "name") ?? (type === "function" ? "" : type),
    description: stringAt(declared, "description"),
    parameters: declared.parameters ?? undefined,
    form:
      type === "function"
        ? { ...openAiSchemaFacts(declared.parameters, declared.strict), nested: declared !== tool || undefined }
        : { type },
  };
}

function messageOf(item: JsonObject, stored: StoredReplies): Message {
  const itemId = stringAt(item, "id");
  const type = stringAt(item, "type") ?? (itemId && !("role" in item) ? "item_reference" : "message");
  if (type === "item_reference")
    return stored.item(itemId ?? "") ?? { role: "assistant", parts: [], form: { itemId, unknownItem: true } };
  const message = type === "message" ? spokenMessage(item) : itemMessage(type, item);
  return { ...message, form: { ...message.form, itemId } };
}

function spokenMessage(item: JsonObject): Message {
  const role = roleOf(item.role);
  const isUsual = (type: string): boolean =>
    role === "assistant" ? type === "output_text" || type === "refusal" : type.startsWith("input_");
  const types = objectsAt(item, "content").map((block) => stringAt(block, "type") ?? "absent");
  return { role, parts: readParts(item.content, openAiPart), form: { oddPart: types.find((type) => !isUsual(type)) } };
}

function itemMessage(type: string, item: JsonObject): Message {
  const facts = { id: stringAt(item, "call_id"), name: stringAt(item, "name") };
  const form = { type: type === "function_call" || type === "function_call_output" ? undefined : type };
  if (type === "reasoning") return { role: "assistant", parts: [reasoningOf(item)] };
  if (type === "compaction")
    return { role: "assistant", parts: [{ ...otherPart(type), text: stringAt(item, "encrypted_content") }] };
  if (type === "agent_message") return { role: "user", parts: readParts(item.content, partFromAgent), form };
  if (type.endsWith("_output")) {
    const output = type === "shell_call_output" || isObject(item.output) ? allText(item.output) : item.output;
    const shape = oddShape(item.output, "string", "empty-string", "list", "empty-list");
    return {
      role: "tool",
      parts: resultParts(facts, readParts(output, openAiPart)),
      form: { ...form, content: shape },
    };
  }
  // A tool that the provider runs has no `call_id`, and gets no output from the agent.
  if (type !== "function_call" && !(type.endsWith("_call") && facts.id !== undefined))
    return { role: "assistant", parts: [otherPart(type)] };
  const input = item.arguments ?? item.input ?? item.action ?? item.operation;
  return { role: "assistant", parts: [callPart(facts, input, "string")], form };
}

/** The provider encrypts what one agent's model writes for another's. The scripted model has left it as it was. */
function partFromAgent(block: JsonObject): Part {
  return block.type === "encrypted_content" ? textPart(stringAt(block, "encrypted_content") ?? "") : openAiPart(block);
}

function reasoningOf(item: JsonObject): Part {
  const blocks = [...objectsAt(item, "summary"), ...objectsAt(item, "content")];
  const text = blocks.map((block) => stringAt(block, "text") ?? "").join("\n");
  return { kind: "reasoning", text, signature: stringAt(item, "encrypted_content") };
}
