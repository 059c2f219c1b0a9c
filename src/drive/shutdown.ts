import type { Reopening } from "../client/profiles/profile.js";
import { EXIT_WAIT } from "../run/pool/deadlines.js";
import { settlesWithin } from "../support/wait.js";
import type { AgentChannel } from "./channel.js";
import { waitFor } from "./waiting.js";

const EXIT_WAIT_MS = 5000;
const HUNG_EXIT_WAIT_MS = 1000;

/** Closes stdin, sees whether the agent leaves by itself and leaves nothing behind, then makes sure. */
export function shutDown(channel: AgentChannel): Promise<void> {
  channel.closing ??= askToLeave(channel).then(() => channel.destroy());
  return channel.closing;
}

/** Takes each of a client's steps until the agent has gone. No rule is told how long that took, since the client does not wait. */
export function leaveAs(channel: AgentChannel, ends: Reopening["ends"]): Promise<void> {
  const { process: agent } = channel;
  const leave = async (): Promise<void> => {
    for (const [how, waitMs] of ends) {
      if (how === "stdin") agent.closeInput();
      else if (how === "SIGTERM") agent.signal(how);
      if (how === "SIGKILL" || (await settlesWithin(agent.exited.opened, waitMs))) break;
    }
    agent.killAtOnce();
    await settlesWithin(agent.exited.opened, HUNG_EXIT_WAIT_MS);
    await channel.destroy();
  };
  channel.closing ??= leave();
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
