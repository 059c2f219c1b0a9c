import { asString, dig, isObject, type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip } from "../support/text.js";
import { authMethodIdOf } from "./handshake.js";

/** Whether a capability at a dotted path is on. Some are `true`, others any object. */
export function isOn(capabilities: unknown, path: string): boolean {
  return Boolean(dig(capabilities, ...path.split(".")));
}

/** The capability that each optional type of content block needs. */
export const CONTENT_CAPABILITIES = new Map<string | undefined, string>([
  ["image", "image"],
  ["audio", "audio"],
  ["resource", "embeddedContext"],
]);

export function isAdvertisedContent(capabilities: unknown, type: string): boolean {
  return isOn(capabilities, `promptCapabilities.${CONTENT_CAPABILITIES.get(type)}`);
}

export const optionIdOf = (option: JsonObject | undefined): unknown => option?.id ?? option?.configId;

/** The values of a select option, which may be listed flat or in groups. */
export function choicesOf(option: JsonObject): string[] {
  return entriesOf(option).flatMap((choice) => stringAt(choice, "value") ?? []);
}

export const entriesOf = (option: unknown): JsonObject[] =>
  objectsAt(option, "options").flatMap((entry) => ("options" in entry ? objectsAt(entry, "options") : [entry]));

/** What a session says of each mode, be that a choice of its mode option or a session mode. */
export const describedModes = (state: unknown): { id: string; name: string; description: string }[] =>
  [...entriesOf(modeOptionOf(state)), ...objectsAt(state, "modes", "availableModes")].map((mode) => ({
    id: asString(mode.value ?? mode.id),
    name: clip(asString(mode.name)),
    description: clip(asString(mode.description), 500),
  }));

export function modeIdsOf(modes: unknown): string[] {
  return objectsAt(modes, "availableModes").flatMap((mode) => stringAt(mode, "id") ?? []);
}

export function modeOptionOf(state: unknown): JsonObject | undefined {
  return objectsAt(state, "configOptions").find((option) => option.category === "mode");
}

/** The mode that a result or an update gives as the current one, if it gives one. */
export function currentModeIn(state: unknown): string | undefined {
  return (
    stringAt(modeOptionOf(state), "currentValue") ??
    stringAt(state, "modes", "currentModeId") ??
    stringAt(state, "currentModeId")
  );
}

/** Whether a mode's id, which may be a URL, suggests that it changes nothing. */
export const soundsReadOnly = (mode: string): boolean =>
  /(^|[#/])(plan(ning)?|read[-_]?only|chat|architect)$/i.test(mode);

export function modelOptionOf(state: unknown): JsonObject | undefined {
  return objectsAt(state, "configOptions").find((option) => (option.category ?? optionIdOf(option)) === "model");
}

const ENTRIES_KEPT = 100;

/** The entries of an update that gives a plan as a list. */
export function planEntriesIn(kind: string, update: JsonObject): { text: string; status?: string }[] | undefined {
  const plan = kind === "plan" ? update : kind === "plan_update" && update.plan;
  if (!Array.isArray(dig(plan, "entries"))) return undefined;
  return objectsAt(plan, "entries")
    .slice(0, ENTRIES_KEPT)
    .map((entry) => ({
      text: clip(stringAt(entry, "content") ?? "", 500),
      status: clip(stringAt(entry, "status") ?? "", 40),
    }));
}

const COMMANDS_KEPT = 500;

/** The names of the slash commands in an update or a result that advertises them. */
export function commandsIn(holder: unknown): string[] | undefined {
  if (!Array.isArray(dig(holder, "availableCommands"))) return undefined;
  return objectsAt(holder, "availableCommands")
    .slice(0, COMMANDS_KEPT)
    .map((command) => clip(stringAt(command, "name") ?? "", 100));
}

/** The updates that carry the agent's message, and those that carry that or its thoughts. */
export const isMessage = (kind: unknown): boolean => kind === "agent_message_chunk" || kind === "agent_message";
export const isSpeech = (kind: unknown): boolean =>
  isMessage(kind) || kind === "agent_thought_chunk" || kind === "agent_thought";

export const isUsers = (kind: unknown): boolean => kind === "user_message_chunk" || kind === "user_message";

const OF_TOOLS = new Set<unknown>([
  "tool_call",
  "tool_call_update",
  "tool_call_content_chunk",
  "terminal_update",
  "terminal_output_chunk",
]);

/** The updates that are a turn's output. All other kinds are session state, which may come at any time. */
export const isOutput = (kind: unknown): boolean => isSpeech(kind) || OF_TOOLS.has(kind);

/** The text of a chunk, or of a whole message. Nothing for an update that leaves the content as it is. */
export function textIn({ content }: JsonObject): string | undefined {
  if (Array.isArray(content)) return content.map((block) => stringAt(block, "text") ?? "").join("");
  if (!isObject(content)) return content === null ? "" : undefined;
  return typeof content.text === "string" ? content.text : undefined;
}

/** This runs for every chunk, for which `stringAt` is too slow. */
export function sessionIdIn({ params }: JsonObject): string | undefined {
  return isObject(params) && typeof params.sessionId === "string" ? params.sessionId : undefined;
}

export const isFinal = (status: unknown): boolean =>
  status === "completed" || status === "failed" || status === "cancelled";

/** Whether a session's state says that it has work in the foreground. */
export const isActive = (state: unknown): boolean => state === "running" || state === "requires_action";

/** The tool call that a permission request is about, if it is about one. */
export function toolCallAskedAbout({ toolCall, subject }: JsonObject): JsonObject | undefined {
  const call = toolCall ?? dig(subject, "toolCall");
  return isObject(call) ? call : undefined;
}

/** The paths that a tool call names, each with the field that holds it. */
export function pathsOfToolCall(toolCall: JsonObject): { field: string; path: string }[] {
  const diffs = objectsAt(toolCall, "content").filter((content) => content.type === "diff");
  return [
    ...objectsAt(toolCall, "locations").map(({ path }) => ({ field: "locations[].path", path })),
    ...diffs.map(({ path }) => ({ field: "content[].path", path })),
    ...diffs
      .flatMap((diff) => objectsAt(diff, "changes"))
      .flatMap(({ path, oldPath }) => [path, oldPath])
      .map((path) => ({ field: "content[].changes[].path", path })),
  ].filter((named): named is { field: string; path: string } => typeof named.path === "string");
}

/** By the rules of either POSIX or Windows, since a trace may come from another system. */
export function isAbsolutePath(path: string): boolean {
  return /^(\/|\\\\|[A-Za-z]:[\\/])/.test(path);
}

/** Whether a terminal's `command` is a line for a shell. An absolute path may have spaces, and is taken for a program. */
export const isShellLine = (command: string): boolean =>
  /[|&;<>$`"*\n]|\s['\-/]|^'/.test(command) || (/\s/.test(command) && !/^\.{0,2}[\\/]|^[A-Za-z]:[\\/]/.test(command));

/** Desktop on Windows is reported to percent-encode the colon and the backslashes of a path. */
export const isWindowsAttachment = (uri: string): boolean => /^file:\/\/\/[a-z]%3A%5C/i.test(uri);

/** The id of an auth method that seems to take a key from the environment, and so needs no person. */
export function keyMethodIn(initializeResult: unknown): string | undefined {
  const method = objectsAt(initializeResult, "authMethods").find(
    (one) =>
      one.type !== "terminal" && (one.type === "env_var" || /api.?key/i.test(`${authMethodIdOf(one)} ${one.name}`)),
  );
  return authMethodIdOf(method);
}

/** Whether an auth method seems to need a person at a browser. */
export const soundsLikeBrowser = (method: JsonObject | undefined): boolean =>
  /oauth|browser|\bsso\b|device|account|subscription|google|github|chat.?gpt/i.test(
    [authMethodIdOf(method), asString(method?.name), asString(method?.description)].join(" "),
  );

/** An option whose other values may send the next prompt to a model that is paid for. */
export const choosesModel = ({
  id,
  configId,
  category,
}: {
  id?: unknown;
  configId?: unknown;
  category?: unknown;
}): boolean =>
  category === "model" ||
  /(^|[^a-z])(model|provider|backend|endpoint|account|profile)$/i.test(asString(id ?? configId));
