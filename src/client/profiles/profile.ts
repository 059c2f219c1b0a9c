// What a profile says of a client. Each fact in one bears the mark of its evidence, which docs/clients.md lists:
// C is a capture of ours, P a public capture, S the client's source, and R somebody's report.
import type { ClientCapabilities, ContentBlock } from "@agentclientprotocol/sdk";
import type { RpcError } from "../../protocol/jsonrpc.js";
import type { JsonObject } from "../../support/json.js";
import type { ClientName } from "./names.js";

/** Something that only some clients do. Each has a scenario, and other scenarios do without it. */
export type Habit =
  | "prompt-behind-stop"
  /** The prompt after a Stop begins with the stopped one's blocks. */
  | "repeats-stopped"
  | "second-initialize"
  | "options-again"
  | "unasked-login"
  /** It answers a permission request with `cancelled`, and sends no session/cancel. */
  | "dismisses-permission"
  /** Only the uri of a selection says which lines it is. */
  | "selects-by-uri"
  | "unsaved-edits";

/** Why a request for a file may be turned down. */
export type FileTrouble = "missing" | "past-end" | "binary" | "no-file" | "read-outside" | "write-outside";

export interface FileWays {
  /** A read gives the editor's unsaved text. */
  readsBuffers: boolean;
  /** A read turns CRLF and CR into LF. */
  dropsCarriageReturns?: boolean;
  /** A range of lines lacks its last line break. */
  joinsLines?: boolean;
  /** Saving takes the spaces off the ends of lines, and ends the file with a line break. */
  formats?: boolean;
  /** It is known to serve nothing outside the project. */
  keepsToProject?: boolean;
  writeResult: JsonObject | null;
  /** What has no error here is served: as empty text, with U+FFFD, or from beside the project. */
  errors: Partial<Record<FileTrouble, (path: string, lines: number) => RpcError>>;
}

export interface TerminalWays {
  /** When `command` goes to a shell: always, or only if it has no `args` and is no program. */
  shell: "always" | "as-fallback";
  env?: Record<string, string>;
  /** The output is the text of a screen with so many lines at least, and no colours. */
  screenLines?: number;
  /** Which part of the output is kept at its limit. */
  keeps: "start" | "end";
  outputByteLimit?: number;
  /** The `exitStatus` of a command that still runs. */
  whileRunning?: null;
  killsWith: "SIGKILL" | "SIGTERM";
  statusAfterSignal(signal: string): JsonObject;
  unknownTerminal(id: string): RpcError;
  /** Absent where a shell says so instead. */
  noProgram?(command: string): RpcError;
}

/** How a client leaves an agent, and takes a conversation up in a new process. */
export interface Reopening {
  /** Each is waited on for so long, before the next. */
  ends: [how: "stdin" | "SIGTERM" | "SIGKILL", waitMs: number][];
  /** It does so in the middle of a turn too. */
  inMidTurn?: boolean;
  /** It does so right after its first session/new too. */
  afterOpening?: boolean;
  steps: ("new" | "list" | "list-in-cwd" | "load" | "resume" | "set-model")[];
}

/** What a user attaches to a prompt, each with a mark for the rules to follow. */
export interface Mentioned {
  words(text: string): string;
  file(): { path: string; name: string; uri: string; text: string };
  selection(): { name: string; uri: string; text: string; from: number; to: number };
  folder(): { name: string; uri: string };
  image: { type: "image"; data: string; mimeType: string };
  /** The uri of a file that holds the image. */
  imageFile(): string;
  /** Whether the agent advertises embedded resources. */
  takesResources: boolean;
}

/** Something that an agent may send, and that some client rejects or does not show. rules/client/flaws.ts finds each. */
export type Flaw =
  | "early-commands"
  | "early-update"
  | "idle-text"
  | "late-text"
  | "unannounced-update"
  | "reused-id"
  | "unknown-status"
  | "unknown-terminal"
  | "early-output"
  | "untitled-permission"
  | "command-not-in-title"
  | "permission-outside-turn"
  | "same-kind-options"
  | "diff-not-first"
  | "modes-only"
  | "modes-beside-options"
  | "extension-request"
  | "login-without-vars"
  | "login-without-var-name"
  | "usage-update";

/** Where what we play is not what a capture of the client shows. */
export type Departure =
  "newer-offer" | "ids" | "no-tty" | "valid-utf8" | "error-words" | "reach" | "bad-paths" | "no-gateway";

export interface ClientProfile {
  name: ClientName;
  title: string;
  /** The version that it stands for. */
  standsFor: string;
  /** Its `clientInfo.name` in a recording. */
  knownAs: RegExp;
  info: { name: string; title?: string; version: string; _meta?: JsonObject };
  capabilities: ClientCapabilities;
  /** What older builds that are still in use offer. They give no `clientInfo`. */
  olderOffer?: ClientCapabilities;
  ids: "from-0" | "from-1" | "uuid";
  /** The root key `type` of each kind of message. */
  envelope?: Record<"request" | "notification" | "response", string>;
  /** The `_meta` of its sessions and prompts, given a folder of its own. */
  meta?(folder: string): JsonObject;
  habits: Habit[];
  reopening?: Reopening;
  /** One prompt for each way in which it passes on what the user attaches. */
  mentions?(attached: Mentioned): ContentBlock[][];
  files: FileWays;
  terminal?: TerminalWays;
  /** The kinds of permission option that its user is not shown. */
  hidesOptions?: string[];
  /** It answers a permission request that is still open when its turn ends as cancelled. */
  closesDialogsAtEnd?: boolean;
  /** Its answer to a permission request for a call that has had no title. */
  untitledPermission?: RpcError;
  /** Its answer to a request for a file or a terminal from a turn that was cancelled. */
  afterCancel?: RpcError;
  /** Absent if it never answers. */
  unknownMethod?(method: string): RpcError;
  /** What its user sees in place of each, to follow its title. */
  drops: Partial<Record<Flaw, string>>;
  departures: Partial<Record<Departure, string>>;
  /** What is not known of it, and so not played. */
  unknown: string[];
}

export const offersTerminal = ({ capabilities }: ClientProfile): boolean => capabilities.terminal === true;

export const hasHabit =
  (habit: Habit) =>
  ({ habits }: ClientProfile): boolean =>
    habits.includes(habit);
