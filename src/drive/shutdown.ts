import { EXIT_WAIT } from "../run/pool/deadlines.js";
import type { AgentChannel } from "./channel.js";
import { waitFor } from "./waiting.js";

const EXIT_WAIT_MS = 5000;
const HUNG_EXIT_WAIT_MS = 1000;

/** Closes stdin, sees whether the agent leaves by itself and leaves nothing behind, then makes sure. */
export function shutDown(channel: AgentChannel): Promise<void> {
  channel.closing ??= askToLeave(channel).then(() => channel.destroy());
  return channel.closing;
}

async function askToLeave(channel: AgentChannel): Promise<void> {
  const { process: agent, hung } = channel;
  if (agent.gone.isOpen) return;
  agent.closeInput();
  const exited = await waitFor(channel, agent.exited.opened, {
    kind: EXIT_WAIT,
    ms: hung ? HUNG_EXIT_WAIT_MS : (channel.context.settings.exitWaitMs ?? EXIT_WAIT_MS),
    lenient: hung,
  });
  if (exited && !hung) channel.emit({ event: "orphans", ...(await agent.orphans()) });
}
