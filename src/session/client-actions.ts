import { asksForReplay } from "../protocol/methods.js";
import type { ClientAction, Turn } from "./types.js";

const ACTIONS_KEPT = 20;

/** A resume with a replay counts as a load. */
const nameOf = ({ request, method }: ClientAction): string | undefined =>
  request && asksForReplay(request) ? "session/load" : method;

const isMessage = (action: ClientAction): action is ClientAction & { method: string } => action.kind === "message";

/** What the client sent while a turn ran, besides its cancel and its answers. */
export const sentDuring = ({ actions }: Turn): (ClientAction & { method: string })[] => actions.filter(isMessage);

export const wasSentDuring = ({ actions }: Turn, method: string, elsewhere = false): boolean =>
  actions.some((action) => nameOf(action) === method && action.elsewhere === elsewhere);

/** Keeps the first disturbance and the latest messages. One that has been sent again since is the first to go. */
export function addAction(turn: Turn, action: ClientAction): void {
  const { actions, disturbedBy } = turn;
  if ((disturbedBy && !isMessage(action)) || actions.push(action) <= ACTIONS_KEPT) return;
  const isRepeated = (old: ClientAction, index: number): boolean =>
    actions.slice(index + 1).some((later) => nameOf(later) === nameOf(old) && later.elsewhere === old.elsewhere);
  const repeated = actions.findIndex(isRepeated);
  actions.splice(repeated < 0 ? actions.findIndex(isMessage) : repeated, 1);
}
