// Checks our guesses about one turn's requests against what the agent did with the answers.
import { lettersOf } from "../support/text.js";
import type { OfferedTool } from "./request.js";
import type { KnownShapes, Shape } from "./shapes.js";

/** What the client has seen of a turn so far. */
export interface Seen {
  /** The agent's message. */
  text: string;
  /** It has shown a tool call, or asked about one. */
  hasActed: boolean;
}

/** The client's side of a turn. */
export interface Audience {
  seen(): Seen;
  /** Ends the scenario so that it is played again. False if that has been done too often. */
  playAgain(): boolean;
}

/** What is learnt of an agent's use of its model, for the whole run. */
export interface ModelUse {
  /** The tools of a turn's request. Unset until a turn has asked the model. */
  tools?: OfferedTool[];
  dialect?: string;
}

interface Answer {
  shape: Shape;
  tools: OfferedTool[];
  dialect: string;
  text: string;
}

/** A request that got a step of the script. */
interface Served extends Answer {
  position: number;
  callIds: string[];
  /** It let the model call a tool that does work. */
  mayWork: boolean;
  /** The reply gave the agent no reason to ask again. */
  isSound: boolean;
  /** How much had been seen when it came. */
  before: { length: number; hasActed: boolean };
}

/** A request that got a side call's answer, on a guess. */
interface Withheld extends Answer {
  position: number;
  /** Nothing but an earlier slip spoke against it. */
  wasLearnt: boolean;
}

/** A request that could have been the turn's, but held no prompt. */
interface Stray {
  answer: Answer;
  /** The requests about the prompt that came before it. */
  after: Answer[];
  /** It may also hold the prompt in the agent's own words. */
  mayBeReworded: boolean;
}

const ANSWERS_KEPT = 40;
const START_LETTERS = 12;

const startOf = ({ text }: Answer): string => lettersOf(text.slice(0, 200)).slice(0, START_LETTERS);

export class SlipWatch {
  private readonly served: Served[] = [];
  private readonly withheld: Withheld[] = [];
  private readonly returnedIds = new Set<string | undefined>();
  /** Every request about the prompt that got an answer, in order. */
  private readonly answered: Answer[] = [];
  private stray: Stray | undefined;
  private hasSlipped = false;

  constructor(
    private readonly audience: Audience,
    private readonly shapes: KnownShapes,
    private readonly use: ModelUse,
  ) {}

  /** Whether the latest answer may have gone to a side call, and a request of this shape be the turn's. */
  mayHaveSlipped(shape: Shape): boolean {
    const latest = this.served.at(-1);
    return latest !== undefined && this.shapes.mayBeSideCall(latest.shape, shape) && !this.wasUsed(latest);
  }

  /** The ids of the calls that a request brings back. */
  noteReturned(ids: (string | undefined)[]): void {
    for (const { callIds } of this.served) for (const id of callIds) if (ids.includes(id)) this.returnedIds.add(id);
  }

  /** For a request that came after the turn's end. */
  noteLate(shape: Shape): void {
    const latest = this.served.at(-1);
    if (latest) this.shapes.addLateCall(shape, latest.shape);
  }

  noteWithheld(answer: Withheld): void {
    if (this.withheld.length >= ANSWERS_KEPT) return;
    this.withheld.push(answer);
    this.answered.push(answer);
  }

  noteStray(answer: Answer, mayBeReworded = false): void {
    this.stray = { answer, after: [...this.answered], mayBeReworded };
  }

  /** Returns false where a slip is plain already, so that no tool runs in a turn that will be played again. */
  mayServe(answer: Omit<Served, "before">): boolean {
    if (this.hasSlipped || this.served.length >= ANSWERS_KEPT) return !this.hasSlipped;
    const { text, hasActed } = this.audience.seen();
    const served = { ...answer, before: { length: text.length, hasActed } };
    // One with no tools at all was a side call even if its answer was shown, as a plan may be.
    const idle = this.rivalsAt(answer.position).filter(
      (rival) => rival.tools.length === 0 || (!rival.mayWork && !this.wasUsed(rival)),
    );
    if (answer.mayWork) this.learn(idle, served);
    this.served.push(served);
    this.answered.push(served);
    return !this.hasSlipped;
  }

  /** For when the turn has ended. */
  conclude(wasCancelled: boolean): void {
    const message = this.audience.seen().text.trimEnd();
    if (this.stray && message.endsWith(this.stray.answer.text) && this.learnRestating(this.stray)) return;
    const wronged = this.withheld.findLast((one) => message.endsWith(one.text) && this.mayBeTurn(one, wasCancelled));
    if (wronged && this.slip()) {
      if (wronged.wasLearnt) this.shapes.addTurn(wronged.shape);
      else this.shapes.reclaim(wronged.shape);
    }
    for (const position of new Set(this.served.map(({ position }) => position)))
      if (!this.hasSlipped) this.choose(this.rivalsAt(position), wasCancelled);
  }

  /** An agent may well show what a side call said. But then it asks for the script too, unless it is stopped first. */
  private mayBeTurn({ shape, position, wasLearnt }: Withheld, wasCancelled: boolean): boolean {
    const rivals = this.rivalsAt(position);
    if (rivals.length === 0) return !wasCancelled;
    return wasLearnt && rivals.every((rival) => !this.wasUsed(rival) && this.shapes.mayBeSideCall(rival.shape, shape));
  }

  /** The turn ended with the answer to a request that had no prompt, so an answer before it may have taken the prompt's place. */
  private learnRestating({ answer, after, mayBeReworded }: Stray): boolean {
    const { shapes } = this;
    const latest = after.findLast(({ shape }) => !shapes.restates(shape) && shapes.mayBeSideCall(shape, answer.shape));
    // Where the turn's own answer was used, the agent has only added something to it.
    const last = this.served.at(-1);
    if (last && last.callIds.length === 0 && this.wasUsed(last)) return false;
    if (latest && this.slip()) {
      shapes.addRestating(latest.shape, answer.shape);
      if (latest.tools === this.use.tools) this.setUsual(answer);
    }
    return latest !== undefined || !mayBeReworded;
  }

  /** Finds the turn's among requests that all got the same step. A wrong guess shows when it is played again. */
  private choose(rivals: Served[], wasCancelled: boolean): void {
    const { shapes } = this;
    const used = rivals.filter((rival) => this.wasUsed(rival));
    for (const { shape } of used) shapes.addTurn(shape);
    const likeliest = [...used, ...rivals.filter(({ mayWork }) => mayWork).reverse(), ...rivals.toReversed()];
    const turn = likeliest.find((one) => rivals.some((other) => shapes.mayBeSideCall(other.shape, one.shape)));
    if (!turn || (used.length > 0 && !used.includes(turn))) return;
    // After a reply that went wrong, an agent may ask again in other words, or ask another provider.
    const mayBeAside = (rival: Served): boolean =>
      rivals.indexOf(rival) < rivals.indexOf(turn)
        ? rival.isSound || shapes.hasSeenTurn
        : turn.isSound && !wasCancelled;
    this.learn(
      rivals.filter((rival) => !used.includes(rival) && mayBeAside(rival)),
      turn,
    );
  }

  private learn(unused: Served[], turn: Served): void {
    const sides = unused.filter(({ shape }) => this.shapes.mayBeSideCall(shape, turn.shape));
    if (sides.length === 0 || !this.slip()) return;
    for (const { shape } of sides) this.shapes.addSideCall(shape, turn.shape);
    if (sides.some(({ tools }) => tools === this.use.tools)) this.setUsual(turn);
  }

  private setUsual({ tools, dialect }: Answer): void {
    Object.assign(this.use, { tools, dialect });
  }

  private slip(): boolean {
    this.hasSlipped ||= this.audience.playAgain();
    return this.hasSlipped;
  }

  private rivalsAt(position: number): Served[] {
    return this.served.filter((served) => served.position === position);
  }

  /** Whether it is certain that the agent showed this answer or acted on it, and not only on a rival's that is the same. */
  private wasUsed(answer: Served): boolean {
    const rivals = this.rivalsAt(answer.position);
    const next = rivals[rivals.indexOf(answer) + 1];
    const seen = this.audience.seen();
    if (answer.callIds.length > 0) {
      const wasReturned = ({ callIds }: Served): boolean => callIds.some((id) => this.returnedIds.has(id));
      if (rivals.some(wasReturned)) return wasReturned(answer);
      // Some dialects have no ids, and some agents make their own.
      return !answer.before.hasActed && (next ? next.before.hasActed : rivals.length === 1 && seen.hasActed);
    }
    const start = startOf(answer);
    const copiesIn = (from = 0, to?: number): number =>
      start ? lettersOf(seen.text.slice(from, to)).split(start).length - 1 : 0;
    const same = rivals.filter((rival) => startOf(rival) === start);
    return (
      copiesIn(same[0]?.before.length) >= same.length ||
      (next !== undefined && copiesIn(answer.before.length, next.before.length) > 0)
    );
  }
}
