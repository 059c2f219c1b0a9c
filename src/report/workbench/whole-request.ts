// A request to the model as the page shows it, with what has changed since the one before.
import { isDeepStrictEqual } from "node:util";
import { structuredPatch } from "diff";
import type { KeptRequest } from "../../features/workbench/model-desk.js";
import { parametersOf } from "../../model/manner.js";
import type { Message, OfferedTool, Part } from "../../model/request.js";
import { findTool, type ToolOverrides } from "../../model/tools/kinds.js";
import { mapStrings } from "../../support/json.js";
import { counted, listed } from "../../support/text.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import type { WholeRequest } from "../html/viewer/workbench/data.js";
import { fieldsOf } from "./fields.js";

const DIFFS_SHOWN = 5;
const DIFF_MS = 100;

type Changes = NonNullable<WholeRequest["changes"]>;

const textOf = ({ text, data }: Part): string => text ?? (data ? `${counted(data.length, "character")} of base64` : "");
const wordsOf = (messages: Message[]): string => messages.flatMap(({ parts }) => parts.map(textOf)).join("\n");
const schemaOf = ({ parameters }: OfferedTool): string => JSON.stringify(parameters, null, 2) ?? "";

const split = ({ request: { messages } }: KeptRequest): [system: Message[], history: Message[]] => [
  messages.filter(({ role }) => role === "system"),
  messages.filter(({ role }) => role !== "system"),
];

const labelOf = (part: Part): string =>
  part.kind === "text" ? "" : [part.kind, part.name, textOf(part) === "" && "(see the JSON)"].filter(Boolean).join(" ");

function diffOf(title: string, was: string, is: string): Changes["diffs"] {
  if (was === is) return [];
  const patch = structuredPatch("", "", `${was}\n`, `${is}\n`, "", "", { context: 1, timeout: DIFF_MS });
  return [{ title, lines: patch?.hunks.flatMap(({ lines }) => lines) ?? [" Too much has changed to list."] }];
}

/** How many messages at the start say what they said before. */
function sharedBy(was: Message[], is: Message[]): number {
  const differs = is.findIndex((message, index) => !was[index] || wordsOf([was[index]]) !== wordsOf([message]));
  return differs < 0 ? is.length : differs;
}

function changesBetween(before: KeptRequest, now: KeptRequest): Changes {
  const [[oldSystem, was], [system, is]] = [split(before), split(now)];
  const shared = sharedBy(was, is);
  const oldTools = new Map(before.tools.map((tool) => [tool.name, tool]));
  const names = now.tools.map(({ name }) => name);
  const [added, removed] = [
    names.filter((name) => !oldTools.has(name)),
    [...oldTools.keys()].filter((name) => !names.includes(name)),
  ];
  const described = (tool: OfferedTool): string => `${tool.description ?? ""}\n${schemaOf(tool)}`;
  const settings = ({ request, body }: KeptRequest): string =>
    Object.entries({ model: request.model, ...parametersOf(body) })
      .map((pair) => pair.join(": "))
      .sort()
      .join("\n");
  const altered = now.tools.filter((tool) => !isDeepStrictEqual(oldTools.get(tool.name) ?? tool, tool));
  const rewritten = shared < was.length;
  return {
    since: before.number,
    summary: [
      rewritten && `The history differs from message ${shared + 1} on: it had ${was.length}, and now has ${is.length}.`,
      !rewritten && (is.length > shared ? `${counted(is.length - shared, "new message")}.` : "No new message."),
      added.length > 0 && `New tools: ${listed(added, 10)}.`,
      removed.length > 0 && `Tools that are gone: ${listed(removed, 10)}.`,
    ].filter((line) => line !== false),
    diffs: [
      ...diffOf("The system prompt", wordsOf(oldSystem), wordsOf(system)),
      ...diffOf("The settings", settings(before), settings(now)),
      ...(rewritten
        ? diffOf(`Message ${shared + 1}`, wordsOf(was.slice(shared, shared + 1)), wordsOf(is.slice(shared, shared + 1)))
        : []),
      ...altered
        .slice(0, DIFFS_SHOWN)
        .flatMap((tool) =>
          diffOf(`The tool ${tool.name}`, described(oldTools.get(tool.name) ?? tool), described(tool)),
        ),
    ],
  };
}

export function wholeRequestOf(
  kept: KeptRequest,
  before: KeptRequest | undefined,
  { redactor, overrides }: { redactor: Redactor; overrides: ToolOverrides },
): WholeRequest {
  const { number, dialect, request, tools, turn, body } = kept;
  const [system, history] = split(kept);
  const shared = before ? sharedBy(split(before)[1], history) : 0;
  const whole: WholeRequest = {
    number,
    dialect,
    model: request.model,
    isOfTurn: turn !== undefined,
    hasShell: turn !== undefined && findTool("shell", tools, overrides) !== undefined,
    system: wordsOf(system),
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description ?? "",
      schema: schemaOf(tool),
      fields: tool.parameters === undefined ? undefined : fieldsOf(tool.parameters),
    })),
    messages: history.map(({ role, parts }, index) => ({
      role,
      isNew: index >= shared,
      parts: parts.map((part) => ({
        label: labelOf(part),
        text: textOf(part),
      })),
    })),
    changes: before && changesBetween(before, kept),
    body: JSON.stringify(body, null, 2),
  };
  return mapStrings(
    whole,
    (text) => redactor.text(text),
    (key) => key,
  ) as WholeRequest;
}
