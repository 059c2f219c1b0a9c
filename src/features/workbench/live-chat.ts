// A conversation that a person leads: each method is one thing that they can do.
import { setImmediate as nextTick } from "node:timers/promises";
import type { FormAnswer } from "../../client/services/forms.js";
import type { AgentFacts, Settings } from "../../drive/context.js";
import type { Driver } from "../../drive/driver.js";
import { modelStepsOf } from "../../drive/steps/model-steps.js";
import type { ScriptedReply, Step } from "../../drive/steps/types.js";
import { AgentFailure, ScenarioStop } from "../../drive/stops.js";
import { UsageError } from "../../support/errors.js";
import { listed } from "../../support/text.js";
import { Latch } from "../../support/wait.js";
import { type Attachment, blocksOf } from "./attachments.js";
import { LedTurn } from "./led-turn.js";
import { LiveAgent } from "./live-agent.js";
import { type KeptRequest, ModelDesk, type ModelPlay, UNANSWERED, USUAL_REPLY } from "./model-desk.js";
import { type Question, Questions } from "./questions.js";

export interface ChatHost {
  play: ModelPlay;
  settings: Settings;
  lastAsked(): number;
  changed(): void;
  /** A new process is about to start. */
  reloading(): void;
  /** For a fault of the harness. */
  fail(error: unknown): void;
}

const ELSEWHERE =
  "The agent seems to have gone to another model than the scripted one, which may cost money, so it gets no more prompts. acp-check init says how to point it here, and --real-model lets it use its own.";

export class LiveChat {
  readonly agentFacts: AgentFacts = {};
  readonly desk: ModelDesk;
  readonly questions: Questions;
  /** What the person has done, in order. */
  readonly acts: (Step | LedTurn)[] = [];
  readonly turns: LedTurn[] = [];
  notices: string[] = [];
  isStarting = true;
  /** A turn of this process did without the scripted model, before any had used it. */
  missedModel = false;
  private live: { driver: Driver; agent: LiveAgent } | undefined;
  private starts = 0;
  private parking: { over: Latch; left: Promise<unknown> } | undefined;
  private readonly written = new WeakMap<object, ScriptedReply>();

  constructor(private readonly host: ChatHost) {
    this.questions = new Questions(host.lastAsked, host.settings.mayAllow);
    this.desk = new ModelDesk(host.changed, host.play, (request, step) =>
      this.turnOf(request)?.noteReply(request, this.written.get(step) ?? step),
    );
  }

  get agent(): LiveAgent | undefined {
    return this.live?.agent;
  }

  get isParked(): boolean {
    return this.parking !== undefined;
  }

  /** The scenario's body, which ends only when it is cut off. */
  lead(driver: Driver): Promise<never> {
    this.live = { driver, agent: new LiveAgent(driver, (notice) => this.tell(notice)) };
    this.reload();
    return new Promise(() => {});
  }

  /** With `isSameBuild`, what was done and found so far still counts. */
  reload({ notices = [], isSameBuild = false }: { notices?: string[]; isSameBuild?: boolean } = {}): void {
    const { driver, agent } = this.running();
    const start = ++this.starts;
    const { parking } = this;
    [this.parking, this.isStarting] = [undefined, true];
    parking?.over.open();
    const afresh = (): void => {
      Object.assign(this.agentFacts, { missedModel: undefined, mayHavePaid: undefined, tools: undefined });
      this.questions.open.clear();
      this.notices = notices;
      this.missedModel = false;
      if (isSameBuild) return;
      for (const turn of this.turns) turn.isEarlier = true;
      this.host.reloading();
    };
    const restart = async (): Promise<void> => {
      await parking?.left;
      if (start !== this.starts) return;
      try {
        await agent.restart(afresh);
      } catch (error) {
        // A later Reload has ended this process, and has its own to report on.
        if (start === this.starts && !this.fitDummies(driver)) throw error;
      } finally {
        if (start === this.starts) this.isStarting = false;
      }
    };
    this.inBackground(restart());
  }

  /** Ends the process and keeps its HOME and workspace, so that a scenario can be played meanwhile. */
  async park(): Promise<void> {
    if (!this.live || this.parking) return;
    const { driver, agent } = this.live;
    const over = new Latch();
    this.starts++;
    this.isStarting = false;
    const gone = agent.leave();
    this.parking = { over, left: gone.then(() => driver.idle(() => over.opened)) };
    await gone;
  }

  openSession(): void {
    this.inBackground(this.running().agent.open());
  }

  prompt(sessionId: string, text: string, attachments: Attachment[]): void {
    const { driver, agent } = this.running();
    const [name, session] = agent.named(sessionId);
    if (this.turnIn(sessionId)) throw new UsageError("That session's turn is still running.");
    if (this.agentFacts.mayHavePaid) throw new UsageError(ELSEWHERE);
    const turn = new LedTurn(
      this.turns.length + 1,
      name,
      session,
      blocksOf(text, attachments, session.agent, driver.cwd),
      driver.cwd,
    );
    this.turns.push(turn);
    this.acts.push(turn);
    const finish = async (): Promise<void> => {
      await turn.finished;
      if (driver.profile.closesDialogsAtEnd) this.questions.dismiss(this.askedIn(sessionId));
      if (this.agentFacts.mayHavePaid) this.tell(ELSEWHERE);
      else if (driver.servesModel && !driver.usesModel && !turn.cancel && !text.startsWith("/") && !this.missedModel) {
        this.missedModel = true;
        this.fitDummies(driver);
      }
    };
    this.inBackground(finish());
  }

  async stop(sessionId: string): Promise<void> {
    const turn = this.turnIn(sessionId);
    if (!turn || turn.cancel) return;
    // The trace must show that the model had the request, and had not answered it.
    for (const request of this.desk.waiting) if (this.turnOf(request) === turn) request.answer?.(UNANSWERED);
    await nextTick();
    if (turn.running.isOver || turn.cancel) return;
    const asked = this.askedIn(sessionId);
    this.inBackground(turn.stop(asked));
    this.questions.dismiss(asked);
  }

  reply(number: number, reply: ScriptedReply): void {
    const request = this.desk.named(number);
    if (!request.answer) throw new UsageError(`Request ${number} is no longer waiting.`);
    const [served = {}] = modelStepsOf({ prompt: "", model: reply }, (options) => {
      const job = this.running().driver.job(options);
      this.turnOf(request)?.running.watchJob(job);
      return job;
    });
    this.written.set(served, reply);
    request.answer(served);
  }

  /** For when the model is no longer played by hand. */
  answerAll(): void {
    for (const request of this.desk.waiting) request.answer?.(USUAL_REPLY);
  }

  release(sessionId: string): void {
    this.turnIn(sessionId)?.release();
  }

  permit(event: number, option: number): void {
    const { question, answer } = this.questions.choose(event, option);
    this.turnAsking(question)?.noteAnswer(answer);
  }

  fillIn(event: number, answer: FormAnswer): void {
    const turn = this.turnAsking(this.questions.submit(event, answer));
    if (turn) turn.form = answer;
  }

  /** With no `option`, the value is a session mode. */
  choose(sessionId: string, option: string | undefined, value: string | boolean): void {
    const [name, session] = this.running().agent.named(sessionId);
    const step = { ...(option === undefined ? { mode: String(value) } : { set: { [option]: value } }), session: name };
    // It takes its place now, since a prompt may follow before the agent has answered.
    this.acts.push(step);
    const change = async (): Promise<void> => {
      let isTaken = false;
      try {
        const { error } = await (option === undefined
          ? session.setMode(String(value))
          : session.setOption(option, value));
        isTaken = !error;
        if (error) this.tell(`The agent refused that choice, with error ${error.code}: ${error.message}`);
      } finally {
        if (!isTaken) this.acts.splice(this.acts.indexOf(step), 1);
      }
    };
    this.inBackground(change());
  }

  turnIn(sessionId: string): LedTurn | undefined {
    return this.turns.findLast(({ running }) => !running.isOver && running.observed?.session.id === sessionId);
  }

  private turnOf({ turn }: KeptRequest): LedTurn | undefined {
    return turn && this.turns.findLast(({ running }) => running.scriptNumber === turn.script.number);
  }

  /** A subagent's question is part of its root's turn. */
  private turnAsking({ sessionId }: Question): LedTurn | undefined {
    const { connection } = this.turns.at(-1)?.running.observed ?? {};
    return this.turnIn(connection?.sessions.get(sessionId)?.child?.root.id ?? sessionId);
  }

  private askedIn(sessionId: string): Question[] {
    const turn = this.turnIn(sessionId);
    return [...this.questions.open.values()].filter(
      (question) => question.sessionId === sessionId || (turn && this.turnAsking(question) === turn),
    );
  }

  /** An agent may have said which key it lacks. Returns whether it is started again with a dummy. */
  private fitDummies(driver: Driver): boolean {
    const changes = driver.hearComplaints();
    if (changes.length > 0) this.reload({ notices: [`The agent was started again, with ${listed(changes)}.`] });
    return changes.length > 0;
  }

  private running(): { driver: Driver; agent: LiveAgent } {
    if (!this.live) throw new UsageError("The agent is not running yet.");
    return this.live;
  }

  private tell(notice: string): void {
    if (!this.notices.includes(notice)) this.notices.push(notice);
  }

  private inBackground(work: Promise<unknown>): void {
    const explain = (error: unknown): void => {
      // The page says that it has exited, and what it wrote last.
      if (error instanceof AgentFailure && this.agent?.connection?.isGone) return;
      if (error instanceof ScenarioStop || error instanceof UsageError) this.tell(error.message);
      else this.host.fail(error);
    };
    void work.catch(explain).finally(this.host.changed);
  }
}
