import type { RunningTurn, Session } from "../../src/scripting.js";
import { outlasting, PATIENCE } from "../../src/scripting.js";

/** Stops a turn whose permission request is open, and answers that only once the agent has had time to take it back. */
export async function untilWithdrawn(
  { agent }: Session,
  turn: RunningTurn,
  stop: () => Promise<unknown>,
): Promise<void> {
  const isWithdrawn = (): boolean => turn.observed?.permissions.some(({ withdrawn }) => withdrawn) === true;
  const answering = agent
    .until(() => isWithdrawn() && turn.isOver, outlasting(PATIENCE.withdrawal))
    .then(() => turn.answer("cancelled"));
  await Promise.all([stop(), answering]);
  await turn.finish();
}
