// What becomes of a turn's model request and tools, once it is cancelled or over.

import type { Call } from "../client/peer.js";
import type { Script } from "../model/script.js";
import { PATIENCE } from "../session/patience.js";
import { comesTrue } from "../support/wait.js";
import type { AgentChannel } from "./channel.js";
import type { Effects } from "./effects.js";

/** Times how the work stops, and ends what does not. */
export function followCancel(
  channel: AgentChannel,
  { ended }: Call,
  script: Script | undefined,
  effects: Effects,
): Promise<unknown> {
  const graceMs = Math.max(PATIENCE.workAfterCancel, channel.context.settings.cancelBudgetMs ?? 0);
  const modelClosed = comesTrue(() => ended.isOpen && !script?.hasOpenReply, graceMs, 5).then(() =>
    script?.released.open(),
  );
  return Promise.all([channel.stalls.closely(ended.opened), modelClosed, effects.awaitStop(graceMs)]);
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
