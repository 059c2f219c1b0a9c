import { dig, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";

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

/** The values of a select option, which may be listed flat or in groups. */
export function choicesOf(option: JsonObject): string[] {
  return objectsAt(option, "options")
    .flatMap((entry) => ("options" in entry ? objectsAt(entry, "options") : [entry]))
    .flatMap((choice) => stringAt(choice, "value") ?? []);
}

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
  return objectsAt(state, "configOptions").find((option) => (option.category ?? option.id) === "model");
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

/** The names of the slash commands in an update that advertises them. */
export function commandsIn(update: unknown): string[] | undefined {
  if (stringAt(update, "sessionUpdate") !== "available_commands_update") return undefined;
  return objectsAt(update, "availableCommands")
    .slice(0, COMMANDS_KEPT)
    .map((command) => clip(stringAt(command, "name") ?? "", 100));
}

/** The updates that are a turn's output. All other kinds are session state, which may come at any time. */
export function isOutput(kind: unknown): boolean {
  return (
    kind === "agent_message_chunk" ||
    kind === "agent_thought_chunk" ||
    kind === "tool_call" ||
    kind === "tool_call_update"
  );
}

/** The paths that a tool call names, each with the field that holds it. */
export function pathsOfToolCall(toolCall: JsonObject): { field: string; path: string }[] {
  const diffs = objectsAt(toolCall, "content").filter((content) => content.type === "diff");
  return [
    ...objectsAt(toolCall, "locations").map(({ path }) => ({ field: "locations[].path", path })),
    ...diffs.map(({ path }) => ({ field: "content[].path", path })),
  ].filter((named): named is { field: string; path: string } => typeof named.path === "string");
}

/** By the rules of either POSIX or Windows, since a trace may come from another system. */
export function isAbsolutePath(path: string): boolean {
  return /^(\/|\\\\|[A-Za-z]:[\\/])/.test(path);
}

/** Desktop on Windows is reported to percent-encode the colon and the backslashes of a path. */
export const isWindowsAttachment = (uri: string): boolean => /^file:\/\/\/[a-z]%3A%5C/i.test(uri);

/** The id of an auth method that seems to take a key from the environment, and so needs no person. */
export function keyMethodIn(initializeResult: unknown): string | undefined {
  const method = objectsAt(initializeResult, "authMethods").find(
    ({ id, name, type }) => type !== "terminal" && (type === "env_var" || /api.?key/i.test(`${id} ${name}`)),
  );
  return stringAt(method, "id");
}

/** An option whose other values may send the next prompt to a model that is paid for. */
export const choosesModel = ({ id, category }: { id?: unknown; category?: unknown }): boolean =>
  category === "model" || /(^|[^a-z])(model|provider|backend|endpoint|account|profile)$/i.test(String(id));
