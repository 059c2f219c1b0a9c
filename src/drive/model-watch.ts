// A turn that does without the scripted model may have no model at all, or one that is paid for. This tells which.

import { GREETING } from "../trace/marks.js";
import type { AgentChannel } from "./channel.js";
import { isSettled } from "./context.js";

const isSolved = (prompt: string, answer: string): boolean =>
  prompt.includes(GREETING) && answer.length < 1000 && /\b737\b/.test(answer);

/** Shorter than any model's answer. */
const LOOK_MS = { least: 15, most: 200 };

export class ModelWatch {
  private readonly blockedBefore: number;
  private timer: NodeJS.Timeout | undefined;
  private address: string | undefined;

  constructor(
    private readonly channel: AgentChannel,
    private readonly prompt: string,
    ended: Promise<unknown>,
  ) {
    const { agentFacts } = channel.context;
    this.blockedBefore = channel.gateway?.blocked ?? 0;
    channel.gateway?.beginTurn();
    if (!channel.gateway || isSettled(agentFacts)) return;
    const peers = channel.process.watchPeers();
    const startedAt = performance.now();
    const look = (): void => {
      if (!agentFacts.tools) this.address = peers().find((peer) => !channel.gateway?.servesAt(peer));
      // A connection that has served a long turn is itself long.
      const pauseMs = Math.min(LOOK_MS.most, Math.max(LOOK_MS.least, (performance.now() - startedAt) / 10));
      if (!agentFacts.tools && !this.address) this.timer = setTimeout(look, pauseMs).unref();
    };
    this.timer = setTimeout(look, LOOK_MS.least).unref();
    void ended.then(() => clearTimeout(this.timer));
  }

  /** For a turn that went on for long enough to ask a model. */
  conclude(answer: string, hasFailed: boolean): void {
    const { channel, address, prompt } = this;
    const { agentFacts, settings } = channel.context;
    // An agent may answer a slash command or an empty prompt itself.
    if (!channel.gateway || agentFacts.tools || agentFacts.missedModel || !/^[^/]/.test(prompt)) return;
    const wentElsewhere = address !== undefined || isSolved(prompt, answer);
    const triedModel = channel.model?.wasAsked || channel.gateway.blocked > this.blockedBefore;
    // One turn that the user asked for stays the only one.
    const mayAddTurn = !channel.context.isUsers || channel.context.fold.conversation.header?.own;
    if (wentElsewhere) {
      Object.assign(agentFacts, { missedModel: true, mayHavePaid: true, hasNoModel: false });
      channel.emit({ event: "model-elsewhere", address });
    }
    // A person's next prompt may well go to the model, though this one did not.
    else if (agentFacts.hasNoModel || settings.person) return;
    // It may have failed for what this prompt holds, before it got to its model.
    else if (hasFailed && !triedModel && mayAddTurn && !prompt.startsWith(settings.prompts.text))
      agentFacts.needsControlTurn = true;
    else if (triedModel || !settings.mayLackModel) agentFacts.missedModel = true;
    else {
      agentFacts.hasNoModel = true;
      channel.emit({ event: "no-model" });
    }
  }
}
