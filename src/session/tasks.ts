import { isActive, isUsers, textIn } from "../protocol/accessors.js";
import { type JsonObject, stringAt } from "../support/json.js";
import { clip } from "../support/text.js";
import { marksIn } from "../trace/marks.js";
import type { FoldState } from "./fold-state.js";
import type { Signals, Update } from "./signals.js";
import type { Child, ObservedSession, Owner, Task, Turn } from "./types.js";

/** Far more than any script delegates or calls. */
const MOST_KEPT = 50;

/** What the model was asked under one subagent's script. Nothing in that names the subagent's session. */
interface Delegated {
  marks: string[];
  /** Of the calls that it was served. */
  inputs: string[];
  owners: Owner[];
  task?: Task;
}

interface Delegations {
  byScript: Map<number | undefined, Delegated>;
  tasks: Task[];
}

/** Where both have marks, those decide. */
const mayBe = (task: Task, script: Delegated): boolean => task.marks.length === 0 || script.marks.length === 0;

export const openTaskOf = (child: Child | undefined): Task | undefined =>
  child?.task?.endedAt ? undefined : child?.task;

/** The turn, or for a subagent the task, that an event is part of. */
export const turnOrTaskOf = ({ turn, task, isChilds }: Owner): Turn | Task | undefined => (isChilds ? task : turn);

/** Follows each subagent's tasks, and gives them the requests to the model and the commands that are theirs. */
export class TaskFold {
  private readonly delegations = new Map<Turn, Delegations>();
  private readonly started = new WeakSet<Task>();
  private readonly told = new WeakSet<Task>();

  constructor(private readonly state: FoldState) {}

  listen(): void {
    this.state.subscribe({
      update: (update) => this.update(update),
      state: (change) => this.enter(change),
      modelRequest: ({ messages, promptAt = 0 }) => {
        const delegated = this.delegatedNow();
        if (delegated) delegated.marks = messages[promptAt]?.parts.flatMap(({ marks = [] }) => marks) ?? [];
      },
      observation: (event) => {
        if (event.event === "model-request") this.asked();
        else if (event.event === "effect") this.seen(event.name);
      },
    });
  }

  private update({ session, kind, body, replay }: Update): void {
    if (!session || replay) return;
    if (kind === "subagent_update") {
      const child = this.sessionIn(body, "sessionId");
      const task = child?.child && (child.child.task ?? this.taskOf(child, child.child));
      if (task) task.prompt ||= clip(stringAt(body, "title") ?? "");
    } else if (kind === "session_message") {
      const recipient = this.sessionIn(body, "recipientSessionId");
      const sender = this.sessionIn(body, "senderSessionId") ?? recipient?.child?.parent;
      if (recipient?.child?.parent === sender) this.tell(recipient, textIn(body));
    } else if (session.child && isUsers(kind)) this.tell(session, textIn(body));
    if (session.child) this.state.owner.task ??= openTaskOf(session.child);
  }

  private sessionIn(body: JsonObject, field: string): ObservedSession | undefined {
    return this.state.conversation.connection.sessions.get(stringAt(body, field) ?? "");
  }

  private tell(session: ObservedSession | undefined, text: string | undefined): void {
    const task = text && session?.child && this.taskOf(session, session.child);
    if (!task || this.told.has(task)) return;
    this.told.add(task);
    Object.assign(task, { prompt: clip(text), marks: marksIn(text) });
    this.place(task.turn);
  }

  private enter({ session, work, isMirror, replay }: Signals["state"]): void {
    // What the parent says of a child may lag behind what that says itself.
    if (!session.child || replay || (isMirror && session.work)) return;
    if (isActive(work.state)) this.started.add(this.taskOf(session, session.child));
    const task = openTaskOf(session.child);
    if (task && work.state === "idle" && (work.stopReason || this.started.has(task)))
      Object.assign(task, { endedAt: work.at, stopReason: work.stopReason });
  }

  /** The one that is open, or else a new one. */
  private taskOf(session: ObservedSession, child: Child): Task {
    const open = openTaskOf(child);
    if (open) return open;
    const turn = child.root.openTurns[0] ?? child.turn;
    child.task = { session, turn, at: this.state.here(), prompt: "", marks: [] };
    const tasks = turn && this.delegationsIn(turn).tasks;
    if (tasks && tasks.length < MOST_KEPT) tasks.push(child.task);
    this.place(turn);
    return child.task;
  }

  private delegationsIn(turn: Turn): Delegations {
    const delegations = this.delegations.get(turn) ?? { byScript: new Map(), tasks: [] };
    this.delegations.set(turn, delegations);
    return delegations;
  }

  private delegatedNow(): Delegated | undefined {
    const { turn, isDelegated, modelCall } = this.state.owner;
    if (!turn || !isDelegated) return undefined;
    const { byScript } = this.delegationsIn(turn);
    const delegated = byScript.get(modelCall?.script) ?? { marks: [], inputs: [], owners: [] };
    if (byScript.size < MOST_KEPT) byScript.set(modelCall?.script, delegated);
    return delegated;
  }

  private asked(): void {
    const delegated = this.delegatedNow();
    if (!delegated) return;
    const inputs = this.state.owner.modelCall?.reply?.calls.map(({ input }) => input) ?? [];
    delegated.inputs = [...delegated.inputs, ...inputs].slice(-MOST_KEPT);
    this.claim(delegated);
  }

  /** A job or a file is a subagent's if a call that it was served names it. */
  private seen(path: string): void {
    const { turn } = this.state.owner;
    const name = path.split(/[\\/]/).at(-1) || path;
    const scripts = (turn && this.delegations.get(turn)?.byScript.values()) ?? [];
    const delegated = [...scripts].find(({ inputs }) => inputs.some((input) => input.includes(name)));
    if (delegated) this.claim(delegated);
  }

  private claim(delegated: Delegated): void {
    const { owner } = this.state;
    if (delegated.owners.push(owner) > MOST_KEPT) delegated.owners.shift();
    this.place(owner.turn);
  }

  /** A request may come before its subagent is announced, or is told its task, so this also mends earlier events. */
  private place(turn: Turn | undefined): void {
    const delegations = turn && this.delegations.get(turn);
    // A subagent with no session of its own works in its parent's.
    if (!delegations?.tasks.length) return;
    const [scripts, { tasks }] = [[...delegations.byScript.values()], delegations];
    for (const script of scripts) {
      const known = tasks.findLast(({ marks }) => marks.some((mark) => script.marks.includes(mark)));
      script.task = known ?? (script.task && mayBe(script.task, script) ? script.task : undefined);
    }
    const [unplaced, ...others] = scripts.filter(({ task }) => !task);
    const free = tasks.filter((task) => !task.endedAt && !scripts.some((script) => script.task === task));
    const [sole, ...rivals] = unplaced ? free.filter((task) => mayBe(task, unplaced)) : [];
    if (unplaced && others.length + rivals.length === 0) unplaced.task = sole;
    for (const { owners, task } of scripts)
      for (const owner of owners) Object.assign(owner, { session: task?.session.id, task, isChilds: Boolean(task) });
  }
}
