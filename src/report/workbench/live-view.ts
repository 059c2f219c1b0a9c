// One conversation, folded for the page as its events come.
import { type Judgement, LiveJudge } from "../../features/workbench/live-judge.js";
import type { Policy } from "../../judge/engine/policy.js";
import type { RuleSet } from "../../run/rule-set.js";
import type { Conversation } from "../../session/types.js";
import { type JsonObject, objectsAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { TraceEvent, TraceHeader } from "../../trace/events.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { ChatFold } from "../html/chat.js";
import { RowNumbering } from "../html/event-rows.js";
import { keptTextOf } from "../html/kept-text.js";
import { RowFold } from "../html/rows.js";
import { citedIn } from "../html/viewer/citations.js";
import type { Row } from "../html/viewer/data.js";
import { TEXT_WHILE_CLOSED } from "../html/viewer/snippets.js";
import {
  type Judged,
  type OpenedRow,
  type Parts,
  ROWS_AT_ONCE,
  type RowPage,
  type StderrLine,
} from "../html/viewer/workbench/data.js";
import { type JudgedBuild, judgedBuildOf, judgedOf } from "./judged.js";

/** So that a flood of tiny lines comes to the limit too. */
const BYTES_PER_EVENT = 300;

export interface ViewHost {
  ruleSet: RuleSet;
  policy: Policy;
  redactor: Redactor;
  changed(): void;
  fail(error: unknown): void;
}

export class LiveView {
  readonly chats: ChatFold;
  readonly stderr: StderrLine[] = [];
  /** By session, as they were last advertised. The fold keeps only their names. */
  readonly commands = new Map<string, JsonObject[]>();
  judged: Judged = judgedOf([]);
  /** The number of the event that holds the agent's latest request. */
  lastAsked = 0;
  bytes = 0;
  private events = 0;
  private readonly builds: JudgedBuild[] = [];
  private readonly fold: RowFold;
  private readonly numbering: RowNumbering;
  private judge: LiveJudge;
  private citations = citedIn([], 0);

  constructor(
    header: TraceHeader,
    private readonly host: ViewHost,
  ) {
    const { ruleSet, policy, fail } = host;
    this.fold = new RowFold(header, new Map());
    this.numbering = new RowNumbering();
    this.chats = new ChatFold(this.fold.state);
    this.judge = new LiveJudge({ header, ruleSet, policy, fail, judged: this.addBuild() });
    this.fold.state.subscribe({
      agentRequest: () => {
        this.lastAsked = this.events;
      },
      settled: () => this.judge.hurry(),
      update: ({ sessionId, kind, body }) => {
        if (kind === "available_commands_update") this.commands.set(sessionId, objectsAt(body, "availableCommands"));
      },
    });
  }

  get conversation(): Conversation {
    return this.fold.conversation;
  }

  /** The event has been cleared of secrets. */
  push(event: TraceEvent): void {
    this.bytes += BYTES_PER_EVENT + (event.event === undefined ? event.line : JSON.stringify(event)).length;
    this.fold.push(++this.events, event, true);
    this.judge.push(event);
    if (event.event === "stderr")
      this.stderr.push({ event: this.events, process: event.process ?? 1, text: event.text });
    this.host.changed();
  }

  /** What has been found so far is of an earlier build. */
  noteReload(): void {
    if (this.events === 0) return;
    this.judge = this.judge.next(this.addBuild());
    this.commands.clear();
  }

  /** Call it after `rowsFrom`, whose rows it lists the turns and sessions of. */
  get lanes(): Parts["lanes"] {
    return this.numbering.listsIn(this.conversation);
  }

  get span(): Parts["span"] {
    const count = this.fold.rows.length;
    return { from: Math.max(0, count - ROWS_AT_ONCE), count };
  }

  /** Only the start of each row: enough to draw it closed. */
  rowsFrom(from = this.span.from): RowPage {
    const rows = this.fold.rows.slice(from, from + ROWS_AT_ONCE).map((owned): Row => {
      const { text, events, ...row } = this.numbering.rowOf(this.fold.current(owned));
      const [first = 0, last = 0] = [events[0]?.event, events.at(-1)?.event];
      const cited = [...this.citations.keys()].filter(
        (event) => event > first && event <= last && this.isIn(owned, event),
      );
      return {
        ...row,
        text: text && clip(text, TEXT_WHILE_CLOSED + 2),
        whole: { events: events.length, characters: text?.length ?? 0 },
        events: [first, ...cited].map((event) => ({ event, t: events[0]?.t ?? 0, raw: "" })),
      };
    });
    return { from, rows };
  }

  rowsAround(event: number): RowPage {
    const found = this.fold.rows.findLastIndex((row) => this.isIn(row, event));
    return { ...this.rowsFrom(Math.max(0, found - ROWS_AT_ONCE / 2)), found: found < 0 ? undefined : found };
  }

  /** The words of the row of a request to the model. */
  servedTo(request: number): string | undefined {
    const row = this.fold.rows.find(({ owner }) => owner.modelCall?.request === request);
    return row && this.fold.current(row).detail;
  }

  /** With the fields at fault marked, which were not known when its events came. */
  opened(index: number): OpenedRow | undefined {
    const owned = this.fold.rows[index];
    if (!owned) return undefined;
    const row = this.numbering.rowOf(this.fold.current(owned));
    const events = row.events.map((kept) => {
      const pointers = this.citations.get(kept.event)?.flatMap(({ fields = [] }) => fields);
      const isMarkable = pointers && row.lane === "agent" && row.kind !== "stderr" && !kept.cuts;
      return isMarkable ? { ...kept, ...keptTextOf(kept.raw, !kept.isPlain, { pointers, isBadUtf8: false }) } : kept;
    });
    const { messages, toolLists } = this.fold.outlines;
    const isRequest = events.some(({ sent }) => sent);
    return {
      row: { ...row, events },
      messages: isRequest ? messages.items : [],
      toolLists: isRequest ? toolLists.items : [],
    };
  }

  /** Gives what takes that build's judgements. */
  private addBuild(): (judgement: Judgement) => void {
    const { ruleSet, policy, redactor, changed } = this.host;
    const terms = { policy, redactor, rules: ruleSet.rules, turnsBefore: this.conversation.turns.length };
    const place = this.builds.length;
    const show = (build: JudgedBuild): void => {
      this.builds[place] = build;
      this.judged = judgedOf(this.builds);
      this.citations = citedIn([...this.judged.findings, ...this.judged.earlier], 0);
      changed();
    };
    show({ findings: [], turns: [] });
    return (judgement) => show(judgedBuildOf(judgement, terms));
  }

  /** A row's events are in order, and may be very many. */
  private isIn({ events }: Pick<Row, "events">, event: number): boolean {
    let [low, high] = [0, events.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((events[middle]?.event ?? 0) < event) low = middle + 1;
      else high = middle;
    }
    return events[low]?.event === event;
  }
}
