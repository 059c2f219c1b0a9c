// The requests that one conversation's agent sends its model: kept whole in memory, and answered by hand if so chosen.
import type { Hand, ShownRequest } from "../../model/hand.js";
import type { ModelStep } from "../../model/step.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";

/** How the model is played. All conversations share it. */
export interface ModelPlay {
  isByHand: boolean;
  holdsSideCalls: boolean;
}

export interface KeptRequest extends Omit<ShownRequest, "hungUp"> {
  characters: number;
  /** Set while it waits. */
  answer?(reply: ModelStep): void;
  /** Takes it off the desk, to come again as what it now turns out to be. */
  takeBack?(): void;
  wasGivenUp?: boolean;
}

export const USUAL_REPLY = { say: "Hello from the scripted model. Play it **by hand** to choose what it does." };
/** What a request that nobody answered is taken to have got. */
export const UNANSWERED: ModelStep = { say: "Done.", hold: "before-first-token" };

export class ModelDesk {
  readonly requests: KeptRequest[] = [];
  private characters = 0;

  /** With no `play`, a scenario has the replies, and requests are only kept. */
  constructor(
    private readonly onChange: () => void,
    private readonly play?: ModelPlay,
    private readonly onReply: (request: KeptRequest, reply: ModelStep) => void = () => {},
  ) {}

  get waiting(): KeptRequest[] {
    return this.requests.filter(({ answer }) => answer);
  }

  readonly hand: Hand = ({ hungUp, ...shown }) => {
    const { play } = this;
    // Until a turn has offered tools, a request for a title looks like the turn's own.
    for (const rival of shown.turn && shown.tools.length > 0 ? this.waiting : [])
      if (rival.turn?.script === shown.turn?.script && rival.tools.length === 0) rival.takeBack?.();
    const kept = this.keep(shown);
    // What follows a Stop is for the rules to judge, and must not wait for anyone.
    if (!play || (shown.turn && shown.turn.script.state !== "running")) return undefined;
    const waits = play.isByHand && (play.holdsSideCalls || !shown.isSideCall);
    if (!waits && !shown.turn) return undefined;
    return new Promise((resolve) => {
      kept.answer = (reply) => {
        kept.answer = undefined;
        this.onReply(kept, reply);
        resolve(reply);
        this.onChange();
      };
      kept.takeBack = () => {
        kept.answer = undefined;
        this.forget(kept);
        resolve(undefined);
      };
      if (!waits) kept.answer(USUAL_REPLY);
      void hungUp.then(() => {
        kept.wasGivenUp = kept.answer !== undefined;
        kept.answer?.(UNANSWERED);
      });
    });
  };

  named(number: number): KeptRequest {
    const found = this.requests.find((kept) => kept.number === number);
    if (!found) throw new UsageError(`Request ${number} is no longer in memory.`);
    return found;
  }

  /** The one before it of the same kind and session, which it mostly repeats. */
  before({ number, turn, isSideCall }: KeptRequest): KeptRequest | undefined {
    const session = turn?.script.scripted.sessionId;
    return this.requests.findLast(
      (kept) =>
        kept.number < number && kept.isSideCall === isSideCall && kept.turn?.script.scripted.sessionId === session,
    );
  }

  private forget(kept: KeptRequest): void {
    this.requests.splice(this.requests.indexOf(kept), 1);
    this.characters -= kept.characters;
  }

  private keep(shown: Omit<ShownRequest, "hungUp">): KeptRequest {
    const { requests } = this;
    const kept = { ...shown, characters: JSON.stringify(shown.body).length };
    this.characters += kept.characters;
    while (this.characters > LIMITS.wholeRequestBytes && requests.length > 0) {
      const oldest = requests[0] as KeptRequest;
      this.forget(oldest);
      oldest.answer?.(USUAL_REPLY);
    }
    requests.push(kept);
    this.onChange();
    return kept;
  }
}
