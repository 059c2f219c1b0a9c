// What becomes of a turn's model request and tools, once it is cancelled or over.

import type { Call } from "../client/peer.js";
import type { Script } from "../model/script.js";
import { outlasting, PATIENCE } from "../session/patience.js";
import { comesTrue, settlesWithin } from "../support/wait.js";
import type { AgentChannel } from "./channel.js";
import type { Effects } from "./effects.js";

/** How the work of a cancelled turn came to an end. */
export interface Stopping {
  /** Until the answer had come and all work was gone. */
  afterMs: number;
  /** Some of the work had to be ended from our side. */
  wasForced: boolean;
}

/** Times how the work stops, and ends what does not. */
export async function followCancel(
  channel: AgentChannel,
  { ended }: Call,
  script: Script | undefined,
  effects: Effects,
): Promise<Stopping> {
  const graceMs = Math.max(PATIENCE.workAfterCancel, channel.context.settings.cancelBudgetMs ?? 0);
  const sentAt = performance.now();
  const closesModel = async (): Promise<boolean> => {
    const isOver = await comesTrue(() => ended.isOpen && !script?.hasOpenReply, graceMs, 5);
    const isClosed = !script?.hasOpenReply;
    // A request that comes just after the answer is held for a while too, which shows whether it had been aborted.
    if (isOver && script)
      void settlesWithin(script.released.opened, outlasting(PATIENCE.readingCancel)).then(() => script.released.open());
    else script?.released.open();
    return isClosed;
  };
  const [isClosed, hasStopped] = await Promise.all([
    closesModel(),
    effects.awaitStop(graceMs),
    channel.stalls.closely(ended.opened),
  ]);
  return { afterMs: performance.now() - sentAt, wasForced: !isClosed || !hasStopped };
}

/** A tool that runs in the background, against the answer or after the cancel needs a moment to leave its mark. */
export async function recordLastEffects(
  channel: AgentChannel,
  effects: Effects,
  graceMs: number,
  mayBeMissing = 0,
): Promise<void> {
  if (!effects.any) return;
  const isSettled = (): boolean => effects.missing() <= mayBeMissing;
  if (graceMs > 0 && !isSettled()) await channel.context.machine.idle(() => comesTrue(isSettled, graceMs));
  await comesTrue(() => !effects.isStarting(), PATIENCE.workAfterCancel, 100);
  effects.look();
  effects.endJobs();
}
