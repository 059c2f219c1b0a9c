// What the workbench's page is sent, and what it may ask for. `src/report/workbench` makes the first.
import type { Chat, ChatItem } from "../chat/data.js";
import type { EventRows, Row, ShownFinding } from "../data.js";

/** One message of the page's stream. A part that has not changed is left out. */
export interface News extends Partial<Parts> {
  /** All that was sent before is of another conversation. */
  isFresh?: boolean;
  rows?: [index: number, row: Row][];
  items?: ItemChange[];
  stderr?: StderrLine[];
}

export interface Parts {
  bench: Bench;
  scenarios: Playable[];
  talk: Talk;
  judged: Judged;
  /** What rows refer to. */
  lanes: Pick<EventRows, "sessions" | "turns" | "processes">;
  /** Only the rows from here to the last are sent unasked, and only their start. */
  span: { from: number; count: number };
  chats: Omit<Chat, "items">[];
}

export interface Bench {
  command: string;
  clients: { name: string; title: string }[];
  model: "itself" | "hand" | "real";
  holdsSideCalls: boolean;
  conversations: string[];
  /** The one that has, or last had, the agent. */
  current: number;
  /** The chat that can be taken up again, or -1. */
  chat: number;
  isWatching: boolean;
  saveFolder: string;
}

export interface Playable {
  id: string;
  summary: string;
  isOwn: boolean;
  cost?: string;
}

export interface Talk {
  conversation: number;
  isLed: boolean;
  client: { name: string; title: string };
  phase: "starting" | "ready" | "gone" | "playing" | "over";
  status: string;
  /** Of a scenario that has been played. */
  verdict?: "pass" | "fail" | "inconclusive";
  notices: string[];
  /** The end of its stderr, if the agent has exited by itself. */
  lastWords: string[];
  prompts: number;
  cwd?: string;
  process: number;
  sessions: OpenSession[];
  /** The forms and permission requests that can be answered, by the event that asked. */
  questions: { event: number; fields?: Field[] }[];
  requests: ListedRequest[];
  /** The turns that a test can be made of. */
  savable: { number: number; prompt: string; isEarlier: boolean }[];
  /** By the number of a turn, what became of processes that no rule judges. */
  unjudged: Record<number, { isLeft: boolean; words: string }>;
}

export interface OpenSession {
  id: string;
  turn?: "running" | "held" | "stopping";
  pickers: Picker[];
  commands: { name: string; description: string; hint?: string }[];
}

/** A config option or, with no `option`, the session's modes. */
export interface Picker {
  option?: string;
  name: string;
  value: string | boolean;
  choices: { value: string; name: string }[];
  /** Why the client's user would not have it. */
  dropped?: string;
}

export interface ListedRequest {
  number: number;
  session?: string;
  label: string;
  isWaiting: boolean;
  isSideCall: boolean;
}

export interface Judged {
  hasReloaded: boolean;
  findings: ShownFinding[];
  /** Those of the processes before the last Reload. */
  earlier: ShownFinding[];
  turns: JudgedTurn[];
}

export const NO_COMMAND = "none was seen running";

export interface JudgedTurn {
  number: number;
  /** It came before the last Reload. */
  isEarlier?: boolean;
  /** Where it ended, or else began. */
  event: number;
  ending: string;
  tone: "pass" | "fail" | "dim";
  why: string;
  /** After a Stop. */
  times: { what: string; words: string; isWrong: boolean }[];
  /** The ids of the findings that cite it. */
  findings: string[];
}

export const ROWS_AT_ONCE = 50;

export interface RowPage {
  from: number;
  rows: Row[];
  /** The index of the row that has the event which was asked for. */
  found?: number;
}

export type OpenedRow = { row: Row } & Pick<EventRows, "messages" | "toolLists">;

export interface ItemChange {
  chat: number;
  index: number;
  item: ChatItem;
  /** Its `text` follows the text that the item had. */
  hasGrown?: boolean;
}

export interface StderrLine {
  event: number;
  process: number;
  text: string;
}

/** One input of a form that is made from a JSON Schema. */
export interface Field {
  name: string;
  type: "text" | "number" | "boolean" | "choice" | "choices" | "lines" | "group" | "json";
  isRequired: boolean;
  title?: string;
  description?: string;
  choices?: unknown[];
  /** What to show in an empty input. */
  hint?: string;
  fields?: Field[];
}

export interface WholeRequest {
  number: number;
  dialect: string;
  model: string;
  isOfTurn: boolean;
  hasShell: boolean;
  system: string;
  tools: { name: string; description: string; schema: string; fields?: Field[] }[];
  messages: { role: string; isNew: boolean; parts: { label: string; text: string }[] }[];
  /** Against the request before it, if there is one. */
  changes?: { since: number; summary: string[]; diffs: { title: string; lines: string[] }[] };
  body: string;
  /** What it got, once it has been answered. */
  served?: string;
}

export interface Saved {
  id: string;
  file: string;
  text: string;
  /** The line that runs it. */
  command: string;
  /** It was played once, and passed. */
  hasPassed: boolean;
  remarks: string[];
}
