import { dig, isObject, type JsonObject, stringAt } from "../../../support/json.js";
import type { Message, OfferedTool, Part, ProviderRequest } from "../../request.js";
import type { StoredReplies } from "../../stored-replies.js";
import {
  attachmentAt,
  attachmentIn,
  kindOfType,
  otherPart,
  resultParts,
  roleOf,
  systemPrompt,
  textPart,
} from "../parts.js";
import { geminiSchemaFacts } from "../schema-facts.js";
import { allText, camelCase, entriesOf, firstMissing, isAbsent, jsonText, oddShape } from "../values.js";

/** The API takes each field in camelCase and in snake_case, and Google's own clients mix them. */
const fieldsOf = (value: unknown): JsonObject =>
  Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([key, inner]) => [camelCase(key), inner]));

/** It also takes one object in place of a list. */
const listOf = (value: unknown): JsonObject[] => entriesOf(isObject(value) ? [value] : value).map(fieldsOf);

export function readGemini(sent: JsonObject, path: string, stored: StoredReplies): ProviderRequest {
  const body = fieldsOf(sent);
  const cached = fieldsOf(stored.cached(stringAt(body, "cachedContent") ?? ""));
  const earlier = listOf(cached.contents);
  const config = fieldsOf(body.generationConfig);
  const system = body.systemInstruction ?? cached.systemInstruction;
  return {
    model: /([^/]*):\w+$/.exec(path)?.[1] ?? "",
    streaming: path.endsWith(":streamGenerateContent"),
    tools: listOf(body.tools ?? cached.tools).flatMap((tool) => listOf(tool.functionDeclarations).map(toolOf)),
    messages: [
      ...systemPrompt(typeof system === "string" ? [textPart(system)] : listOf(dig(system, "parts")).flatMap(partOf)),
      ...[...earlier, ...listOf(body.contents)].map(messageOf),
    ],
    replySchema:
      config.responseMimeType === "application/json"
        ? (config.responseJsonSchema ?? config.responseSchema ?? {})
        : undefined,
    form: {
      missing: firstMissing(body, "contents"),
      storedMessages: earlier.length || undefined,
      partial: !isAbsent(body.cachedContent) || undefined,
    },
  };
}

function toolOf(declared: JsonObject): OfferedTool {
  const { parameters, parametersJsonSchema } = declared;
  return {
    name: stringAt(declared, "name") ?? "",
    description: stringAt(declared, "description"),
    parameters: parameters ?? parametersJsonSchema ?? undefined,
    form: {
      ...geminiSchemaFacts(parameters),
      twoSchemas: (!isAbsent(parameters) && !isAbsent(parametersJsonSchema)) || undefined,
    },
  };
}

function messageOf(content: JsonObject): Message {
  const role = stringAt(content, "role");
  return {
    role: roleOf(role?.toLowerCase()),
    parts: listOf(content.parts).flatMap(partOf),
    form: { role: role && !/^(user|model)$/i.test(role) ? role : undefined },
  };
}

function partOf(part: JsonObject): Part | Part[] {
  const signature = stringAt(part, "thoughtSignature");
  const text = stringAt(part, "text");
  if (isObject(part.functionCall)) {
    const { args } = part.functionCall;
    const form = { arguments: oddShape(args, "object", "absent") };
    return { kind: "call", ...namesOf(part.functionCall), text: jsonText(args ?? {}), signature, form };
  }
  if (isObject(part.functionResponse)) {
    const { response, parts } = part.functionResponse;
    const failed = Boolean(dig(response, "error"));
    return resultParts(
      { ...namesOf(part.functionResponse), failed, form: { response: oddShape(response, "object") } },
      [textPart(allText(response)), ...listOf(parts).flatMap((inner) => attachmentOf(inner) ?? [])],
    );
  }
  if (part.thought === true) return { kind: "reasoning", text, signature };
  return {
    ...(attachmentOf(part) ?? (text === undefined ? otherPart(Object.keys(part)[0]) : textPart(text))),
    signature,
  };
}

const namesOf = (holder: JsonObject): Pick<Part, "id" | "name"> => ({
  id: stringAt(holder, "id"),
  name: stringAt(holder, "name"),
});

function attachmentOf({ inlineData, fileData }: JsonObject): Part | undefined {
  if (!isObject(inlineData) && !isObject(fileData)) return undefined;
  const source = fieldsOf(inlineData ?? fileData);
  const mimeType = stringAt(source, "mimeType");
  return isObject(inlineData)
    ? attachmentIn(kindOfType(mimeType), stringAt(source, "data"), mimeType)
    : attachmentAt(kindOfType(mimeType), stringAt(source, "fileUri"), mimeType);
}
