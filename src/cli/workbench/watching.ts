// Reloads the workbench's agent on each build.
import type { Choices } from "../config.js";
import { pathsToWatch } from "../watch.js";
import { AgentChanges } from "../watch-changes.js";
import type { Workbench } from "./bench.js";

function isAtWork({ conversations, current }: Workbench): boolean {
  const { chat, isOver = true } = conversations[current] ?? {};
  return !isOver && (!chat || chat.isStarting || chat.turns.at(-1)?.running.isOver === false);
}

/** Returns the paths. `tell` gets what kept a reload from being made. */
export async function reloadOnChanges(
  bench: Workbench,
  choices: Choices,
  tell: (error: unknown) => void,
): Promise<string[]> {
  const paths = await pathsToWatch(choices);
  const changes = new AgentChanges(paths, () => void bench.reload().catch(tell));
  await changes.listen(choices);
  // What changes in a watched folder while the agent works may be its own doing, as it may in a run.
  let [wasAtWork, settling] = [false, Promise.resolve<unknown>(undefined)];
  bench.listeners.add(() => {
    if (wasAtWork === isAtWork(bench)) return;
    wasAtWork = !wasAtWork;
    settling = settling.then(wasAtWork ? () => changes.runStarted() : () => changes.runEnded());
  });
  return paths;
}
