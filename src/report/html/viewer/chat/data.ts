// A conversation as its user would see it. `src/report/html/chat.ts` makes it, and the components here show it.

/** One session in one process of the agent, with the work of its subagents. */
export interface Chat {
  session: string;
  process: number;
  /** The client's name, and by flaw what its user sees in place of what was sent. */
  client: { title: string; drops: Record<string, string> };
  items: ChatItem[];
}

export type ChatItemType =
  | "user"
  | "agent"
  | "thought"
  | "tool_call"
  | "plan"
  | "terminal"
  | "permission"
  | "form"
  | "subagent"
  | "notice"
  | "end";

export interface ChatItem {
  type: ChatItemType;
  /** The words of a message, a question or a notice, or the output of a tool call or a terminal. */
  text: string;
  /** The event that began it. For a permission or a form, that is the agent's request. */
  event: number;
  /** Runs of the events that made it. Of very many runs, only the first, the last and the cited ones are here. */
  events: [first: number, last: number][];
  /** It is history that a load or a resume sent back. */
  isReplay?: boolean;
  /** The name of the subagent whose work it is. */
  by?: string;
  /** Only the start of its text was kept. */
  isCut?: boolean;
  /** Why the user does not see it, where no finding is needed to know that. */
  unseen?: string;
  title?: string;
  /** Of a tool call. */
  kind?: string;
  /** Of a tool call, a plan, a terminal or a subagent. Of an end, its stop reason. */
  status?: string;
  /** Of a notice or an end. */
  tone?: "warning" | "error";
  attachments?: Attachment[];
  locations?: string[];
  /** A tool call's `rawInput` and `rawOutput`, as JSON. */
  input?: string;
  rawOutput?: string;
  diffs?: FileDiff[];
  /** The terminals in a tool call, as indexes of items. `null` stands for one that the client does not have. */
  terminals?: (number | null)[];
  /** Of a terminal: the index of the tool call that shows it. */
  shownIn?: number;
  entries?: readonly { text: string; status?: string }[];
  /** Of an end. */
  durationMs?: number;
  /** A permission or a form awaits its answer. */
  isOpen?: boolean;
  options?: PermissionOption[];
  fields?: FormField[];
  /** The address that a form asks the user to open. */
  url?: string;
  /** What came of a permission or a form, in words. */
  answer?: string;
}

export interface Attachment {
  type: string;
  /** Its name, address or media type. */
  name: string;
}

export interface FileDiff {
  path: string;
  /** Such as `add` or `delete`. */
  operation?: string;
  /** The hunks of a unified diff. */
  patch: string;
}

export interface PermissionOption {
  optionId: string;
  name: string;
  kind: string;
  /** The client does not show it. */
  isHidden?: boolean;
  isChosen?: boolean;
}

export interface FormField {
  name: string;
  title: string;
  description?: string;
  type: string;
  isRequired: boolean;
  choices: string[];
  /** What the user filled in. */
  value?: string;
}

/** In the saved page, a long text that its rows hold is not there twice. */
export interface SavedItem extends ChatItem {
  textRows?: number[];
}

export interface SavedChat extends Chat {
  items: SavedItem[];
}
