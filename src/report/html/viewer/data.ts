// What the HTML report holds. `src/report/html` makes it, and the components here show it.

import type { Cause, Finding, Verdict } from "../../../judge/results.js";
import type { Excerpt } from "../../../session/types.js";
import type { Copied, MessageOutline, RequestOutline, ToolOutline } from "../../../trace/outline.js";
import type { SavedChat } from "./chat/data.js";

export interface PageData {
  overview: Overview;
  /** One for each of the overview's conversations. */
  transcripts: EventRows[];
}

/** A conversation, by its index, or one of its events. */
export interface Place {
  conversation: number;
  event?: number;
  /** In the chat, and not in the lanes. */
  isChat?: boolean;
}

/** Something on the overview that leads to a place, and to which the place leads back. */
export interface Anchor {
  id: string;
  place?: Place;
}

export interface Overview {
  agent: string;
  verdict: Verdict;
  /** The verdict, or that the run was interrupted. */
  word: string;
  /** Not all of the suite was played, or not all rules judged it. */
  isPartial: boolean;
  /** It was interrupted or is inconclusive, so what to do about that comes before the findings. */
  isUnfinished: boolean;
  /** What was run, and when. */
  facts: { name: string; value: string }[];
  steps: { text: string; place?: Place; command?: string }[];
  headline: string;
  appetite?: string;
  /** Why the verdict is what it is. */
  reasons: string[];
  notices: string[];
  /** Where any client other than Desktop was played. */
  clients?: LinkedTable;
  findings: ShownFinding[];
  /** One for each version of the protocol. */
  measurements: Measurements[];
  promptCache: { title: string; text: string }[];
  exploration?: { title: string; covered: string; found: Shrunk[] };
  gaps: GapTable[];
  conversations: Listed[];
}

export interface ShownFinding extends Omit<Finding, "scenarios"> {
  id: string;
  /** Its block, and the place of that among the report's. */
  cause: Pick<Cause, "severity" | "harm" | "fix"> & { place: number };
  where: string;
  sourceLabel: string;
  failsRun: boolean;
  /** The conversations in which it was seen. The evidence is from the first. */
  conversations: number[];
  sightings: Sighting[];
  /** Where the user would meet it. */
  inChat?: Place;
}

/** Another place where a finding was seen. */
export interface Sighting extends Pick<Finding, "severity" | "message" | "fix" | "evidence" | "fields"> {
  conversation: number;
}

export interface Measurements {
  /** What a title needs to tell it from the other version's. */
  suffix: string;
  budgetMs: number;
  trials: TrialGroup[];
  cancelTable: LinkedTable;
  map?: { parts: MapPart[]; remark?: string };
  stopTable: LinkedTable;
}

export type TrialState =
  | "crashed"
  | "unanswered"
  | "invalid"
  | "wrong"
  | "forced"
  | "slow"
  | "excused"
  | "lingering"
  | "cited"
  | "raced"
  | "unawaited"
  | "ok";

export interface ShownTrial extends Anchor {
  state: TrialState;
  /** A finding that fails the run cites it. */
  failsRun: boolean;
  latencyMs: number | null;
  /** The harness itself stood still meanwhile. */
  isDoubtful?: boolean;
  /** All that there is to say of it, in a line. */
  label: string;
}

export interface TrialGroup {
  name: string;
  trials: ShownTrial[];
}

export interface MapPart {
  name: string;
  points: TrialGroup[];
}

/** Makes a row stand out. */
export interface Flag {
  tone: "error" | "warning";
  name?: string;
}

export interface LinkedTable {
  title: string;
  head: string[];
  rows: (Anchor & { cells: string[]; flag?: Flag })[];
  footnote?: string;
}

export interface GapTable {
  title: string;
  rows: { items: (Anchor & { name: string })[]; reason: string }[];
}

export interface Shrunk extends Anchor {
  title: string;
  remark: string;
  text: string;
}

export interface Listed extends Anchor {
  name: string;
  status: string;
  turns: number;
}

export interface EventRows {
  sessions: { id: string; parent?: number }[];
  turns: ShownTurn[];
  rows: Row[];
  processes: number;
  /** How many events are not in the file, and why. */
  leftOut?: { events: number; why: string };
  /** What the requests to the model are made of. Each repeats most of the one before. */
  messages: MessageOutline[];
  toolLists: ToolOutline[][];
  chats: SavedChat[];
}

export interface ShownTurn {
  /** Among all the conversation's turns, from 1. A task has that of the turn in which it began, or 0. */
  number: number;
  /** It is a subagent's task, which is to that what a turn is to the client's session. */
  isTask?: boolean;
  prompt: string;
  ending: string;
  durationMs?: number;
}

export type Lane = "client" | "agent" | "model" | "machine";

export type Kind =
  | "prompt"
  | "message"
  | "thought"
  | "tool"
  | "permission"
  | "cancel"
  | "turn-end"
  | "update"
  | "request"
  | "unreadable"
  | "model"
  | "stderr"
  | "machine";

/** One event, or the chunks of one streamed message. With no events, it stands for those that are left out. */
export interface Row {
  lane: Lane;
  kind: Kind;
  title: string;
  detail?: string;
  /** The whole text of a prompt, a message or a terminal's output. */
  text?: string;
  /** Indexes into the transcript's lists. */
  session?: number;
  turn?: number;
  process?: number;
  events: KeptEvent[];
  /** In the workbench a closed row has only its start, out of so much. */
  whole?: { events: number; characters: number };
}

export type Range = [start: number, end: number];

export interface KeptEvent extends Pick<Excerpt, "event" | "t">, KeptText {
  notes?: string[];
  /** For a chunk after the first, how much of the row's text is its piece. */
  adds?: number;
  /** For a request to the model, its outline. `raw` has the rest of the event. */
  sent?: Sent;
  /** The agent closed that request before its reply had ended. */
  isClosed?: boolean;
}

export interface KeptText {
  raw: string;
  /** Set unless `raw` is whole, well-formed JSON. */
  isPlain?: boolean;
  /** Where in `raw` characters are left out, and how many. */
  cuts?: [at: number, count: number][];
  faults?: Range[];
}

export interface Sent extends Omit<RequestOutline, "tools" | "messages"> {
  toolList: number;
  /** Runs of the transcript's messages. */
  messages: Copied[];
}
