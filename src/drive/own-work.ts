import { basename, isAbsolute, resolve } from "node:path";
import { isInside } from "../client/services/files.js";
import type { Workspace } from "../machine/workspace.js";
import type { Script } from "../model/script.js";
import type { ModelStep } from "../model/step.js";
import { isFinal, pathsOfToolCall, toolCallAskedAbout } from "../protocol/accessors.js";
import { asString, isObject, type JsonObject, stringAt, stringsIn } from "../support/json.js";
import { clip, show } from "../support/text.js";
import { JOB_NAME } from "../trace/marks.js";
import { readingsOf, runsOnly, type ShownCommand } from "./shown-command.js";

/** What one turn asked for. */
interface Errand {
  commands: string[];
  files: string[];
  script: Script | undefined;
}

/** What a permission request, and the updates before it, show of a tool call. */
interface Shown {
  id: string;
  kind: unknown;
  title: string;
  commands: ShownCommand[];
  paths: string[];
  /** All its texts. */
  texts: string[];
}

const ERRANDS_KEPT = 20;
const CALLS_KEPT = 100;
const TEXTS_READ = 50;

const COMMAND_KEY = /^(shell_?)?(command|cmd|script|code|argv)(_?line|s)?$/i;
const PATH_KEY = /(path|file|file_?name|destination)s?$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const CHANGES_FILES: unknown[] = ["edit", "delete", "move"];

const withChildren = (steps: ModelStep[]): ModelStep[] =>
  steps.flatMap((step) => [step, ...withChildren([step.delegate?.model ?? []].flat())]);

export function commandsIn(input: unknown, kind: unknown): ShownCommand[] {
  if (!isObject(input))
    return kind === "execute" && input != null ? [Array.isArray(input) ? stringsIn(input) : asString(input)] : [];
  const args = stringsIn(input.args ?? input.arguments);
  return Object.entries(input).flatMap(([key, value]): ShownCommand[] => {
    if (!COMMAND_KEY.test(key) || value == null) return [];
    if (typeof value !== "string") return /s$/i.test(key) ? stringsIn(value) : [stringsIn(value)];
    if (args.length > 0) return [[value, ...args]];
    // An editor's tool has commands such as "create".
    return kind === "edit" && /^\w+$/.test(value) ? [] : [value];
  });
}

function pathsIn(input: unknown): string[] {
  const named = Object.entries(isObject(input) ? input : {}).filter(([key]) => PATH_KEY.test(key));
  const patched = stringsIn(input).flatMap((text) => [...text.matchAll(PATCHED_FILE)].map(([, path = ""]) => path));
  return [...named.flatMap(([, value]) => stringsIn(value)), ...patched];
}

/** The commands and files that the scenario has asked one process for, which are all that it may be allowed. */
export class OwnWork {
  private readonly errands: Errand[] = [];
  /** What the user's own prompt for a tool call has in backticks. */
  private readonly named: string[];
  /** A permission request need not repeat what these have said. */
  private readonly calls = new Map<string, JsonObject>();

  constructor(
    private readonly workspace: Pick<Workspace, "path" | "withoutLink">,
    usersPrompt = "",
  ) {
    this.named = [...usersPrompt.matchAll(/`([^`]+)`/g)].map(([, text = ""]) => text);
  }

  private get commands(): string[] {
    return [...this.named, ...this.errands.flatMap(({ commands }) => commands)];
  }

  private get files(): string[] {
    return [...this.named, ...this.errands.flatMap(({ files }) => files)];
  }

  private placeOf(path: string): string {
    return this.workspace.withoutLink(resolve(this.workspace.path, path));
  }

  /** `steps` say what a turn asks for, even where the agent has a model of its own. */
  add(steps: ModelStep[], script: Script | undefined): void {
    const all = withChildren(steps);
    const jobsIn = ({ call }: ModelStep): string[] => stringsIn(call).filter((text) => text.match(JOB_NAME));
    const commands = all.flatMap((step) => [step.shell ?? [], jobsIn(step)].flat());
    const files = all.flatMap(({ read, write, edit }) => [read ?? [], write?.path ?? [], edit?.path ?? []].flat());
    if (this.errands.push({ commands, files, script }) > ERRANDS_KEPT) this.errands.shift();
  }

  update(sessionId: string, update: JsonObject): void {
    if (update.toolCallId === undefined) return;
    const key = JSON.stringify([sessionId, update.toolCallId]);
    if (isFinal(update.status)) this.calls.delete(key);
    else this.calls.set(key, this.merged(key, update));
    for (const oldest of this.calls.keys()) {
      if (this.calls.size <= CALLS_KEPT) break;
      this.calls.delete(oldest);
    }
  }

  /** What a request of the turn with this script is for, if that is not our work. */
  foreignIn(request: JsonObject, script: Script | undefined): { toolCallId: string; what: string } | undefined {
    const shown = this.shownBy(request);
    if (this.namesOnlyOurs(shown) || this.isScripted(shown, script)) return undefined;
    const { id, commands, paths, title } = shown;
    const what = commands.map((command) => [command].flat().join(" ")).join("; ") || title || paths.join(", ");
    return { toolCallId: clip(id), what: what ? show(what, 300) : "a tool that was not described" };
  }

  /** What a `terminal/create` would run, if that is not one of our commands. We run it ourselves, so all of it counts. */
  foreignCommand({ command, args }: JsonObject): string | undefined {
    const words = [asString(command), ...stringsIn(args)];
    return this.isOwnCommand(words.length > 1 ? words : asString(command)) ? undefined : show(words.join(" "), 300);
  }

  private isOwnCommand(shown: ShownCommand): boolean {
    const isCwd = (folder: string): boolean => this.placeOf(folder) === this.workspace.path;
    return this.commands.some((own) => runsOnly(shown, own, isCwd));
  }

  private merged(key: string, call: JsonObject): JsonObject {
    const earlier = this.calls.get(key);
    const fields = ["title", "kind", "rawInput", "locations", "content"];
    return Object.fromEntries(fields.map((field) => [field, call[field] ?? earlier?.[field]]));
  }

  private shownBy(request: JsonObject): Shown {
    const asked = toolCallAskedAbout(request);
    const id = stringAt(asked ?? request.subject, "toolCallId") ?? "";
    const call = this.merged(JSON.stringify([request.sessionId, id]), asked ?? {});
    const { kind, rawInput } = call;
    return {
      id,
      kind,
      title: stringAt(call, "title") ?? stringAt(request, "title") ?? "",
      commands: [...commandsIn(request.subject, kind), ...commandsIn(rawInput, kind)],
      paths: [...pathsOfToolCall(call).map(({ path }) => path), ...pathsIn(rawInput)],
      texts: stringsIn([call, request.title, request.description, request.subject]),
    };
  }

  /** A real model may have made this call, so all of it counts. */
  private namesOnlyOurs({ kind, title, commands, paths, texts }: Shown): boolean {
    const { files } = this;
    const isCommand = (shown: ShownCommand): boolean => this.isOwnCommand(shown);
    const isFile = (path: string): boolean => files.some((own) => this.placeOf(own) === this.placeOf(path));
    if (commands.length > 0) return commands.every(isCommand);
    if (paths.length > 0 && kind !== "execute") return paths.every(isFile);
    if (kind !== "execute" && readingsOf(title).some(isFile)) return true;
    return texts.slice(0, TEXTS_READ).flatMap(readingsOf).some(isCommand);
  }

  /** Agents may give calls ids of their own, so a request that comes while the model waits for a tool also counts. */
  private isScripted(shown: Shown, script: Script | undefined): boolean {
    const step = this.errands.map((errand) => errand.script?.stepBehind(shown.id)).find(Boolean);
    // There is no telling how a tool that is called by name is shown.
    if (step?.call) return true;
    return (step !== undefined || script?.awaitsResults === true) && !this.isPlainlyOther(shown);
  }

  /** The scripted model's call may be wrapped or shortened in any way, or not be shown at all. */
  private isPlainlyOther({ kind, commands, paths, texts }: Shown): boolean {
    const own = this.commands;
    const signs = [
      ...own.flatMap((command) => command.match(JOB_NAME) ?? command),
      ...this.files.map((path) => basename(path)),
    ];
    if (texts.some((text) => signs.some((sign) => text.includes(sign)))) return false;
    const isShortened = (shown: ShownCommand): boolean =>
      typeof shown === "string" && own.some((command) => command.startsWith(shown.replace(/ ?(…|\.\.\.)$/, "")));
    if (commands.length > 0) return !commands.every(isShortened);
    return (
      CHANGES_FILES.includes(kind) &&
      paths.some((path) => isAbsolute(path) && !isInside(this.workspace.path, this.placeOf(path)))
    );
  }
}
