import { isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import type { Message, Part, ProviderRequest } from "../../request.js";
import type { StoredReplies } from "../../stored-replies.js";
import {
  attachmentAt,
  attachmentIn,
  callPart,
  otherPart,
  readParts,
  resultParts,
  systemPrompt,
  textPart,
} from "../parts.js";
import { allText, entriesOf } from "../values.js";

const CONTENT = /^(text|image|audio|video|document)$/;

export function readGeminiInteractions(body: JsonObject, _path: string, stored: StoredReplies): ProviderRequest {
  const previousId = stringAt(body, "previous_interaction_id");
  const previous = stored.response(previousId ?? "");
  const format = entriesOf([body.response_format].flat()).find((own) => own.mime_type === "application/json");
  return {
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: objectsAt(body, "tools")
      .filter(({ type }) => type === "function")
      .map((tool) => ({
        name: stringAt(tool, "name") ?? "",
        description: stringAt(tool, "description"),
        parameters: tool.parameters ?? undefined,
      })),
    messages: [
      ...systemPrompt(readParts(body.system_instruction, contentOf)),
      ...(previous?.messages ?? []),
      ...messagesIn(body.input),
    ],
    replySchema: format ? (format.schema ?? {}) : body.response_mime_type === "application/json" ? {} : undefined,
    stores: body.store !== false,
    form: {
      storedMessages: previous?.messages.length,
      partial: previous?.partial || (previousId && !previous) ? true : undefined,
    },
  };
}

/** The input is either steps, or the content of one message of the user's. */
function messagesIn(input: unknown): Message[] {
  const entries = entriesOf([input].flat());
  const isContent = typeof input === "string" || entries.every((entry) => CONTENT.test(stringAt(entry, "type") ?? ""));
  return isContent ? [{ role: "user", parts: readParts(input, contentOf) }] : entries.map(stepOf);
}

function stepOf(step: JsonObject): Message {
  const name = stringAt(step, "name");
  switch (step.type) {
    case "user_input":
      return { role: "user", parts: readParts(step.content, contentOf) };
    case "model_output":
      return { role: "assistant", parts: readParts(step.content, contentOf) };
    case "thought": {
      const text = objectsAt(step, "summary").map((part) => stringAt(part, "text"));
      return {
        role: "assistant",
        parts: [{ kind: "reasoning", text: text.join(""), signature: stringAt(step, "signature") }],
      };
    }
    case "function_call":
      return { role: "assistant", parts: [callPart({ id: stringAt(step, "id"), name }, step.arguments, "object")] };
    case "function_result": {
      const content = readParts(isObject(step.result) ? allText(step.result) : step.result, contentOf);
      const facts = { id: stringAt(step, "call_id"), name, failed: step.is_error === true };
      return { role: "tool", parts: resultParts(facts, content) };
    }
    default:
      return { role: "assistant", parts: [otherPart(stringAt(step, "type"))] };
  }
}

function contentOf(block: JsonObject): Part {
  const [type = "", data, mimeType] = ["type", "data", "mime_type"].map((key) => stringAt(block, key));
  if (type === "text") return textPart(stringAt(block, "text") ?? "");
  if (!CONTENT.test(type)) return otherPart(type);
  const kind = type === "image" || type === "audio" ? type : "file";
  return data === undefined ? attachmentAt(kind, stringAt(block, "uri"), mimeType) : attachmentIn(kind, data, mimeType);
}
