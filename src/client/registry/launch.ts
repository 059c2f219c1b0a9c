import { launcherFor } from "../../protocol/registry.js";
import { UsageError } from "../../support/errors.js";
import { clip, didYouMean, show } from "../../support/text.js";
import { programOf, usualRegistries } from "./places.js";
import { readRegistry } from "./read.js";

/** The command and variables with which Desktop would start a registered agent on this machine. */
export function registeredLaunch(
  id: string,
  path: string | undefined,
): { command: string[]; env: Record<string, string> } {
  const known: string[] = [];
  const places = path === undefined ? usualRegistries() : [path];
  for (const place of places) {
    const { syntaxError, agents, platform, flaws } = readRegistry(place);
    if (syntaxError)
      throw new UsageError(
        `${place}:${syntaxError.line}:${syntaxError.column}: ${syntaxError.message}. Desktop would show none of this file's agents.`,
      );
    const [agent, twin] = agents.filter((entry) => entry.id === id);
    known.push(...agents.map((entry) => entry.id));
    if (!agent) continue;
    if (twin)
      throw new UsageError(
        `${place} has two entries with the id ${show(id)}, at lines ${agent.line} and ${twin.line}. Keep one.`,
      );
    const launcher = launcherFor(agent, platform);
    const flaw = flaws.find(
      ({ field, fatal }) => fatal && field.startsWith(`${id}.`) && (!launcher || field.includes(`.${launcher.key}.`)),
    );
    if (flaw) throw new UsageError(`${place}:${flaw.line}: ${flaw.field} ${flaw.message}.`);
    if (!launcher)
      throw new UsageError(
        `${show(id)} has nothing for this machine (${platform}). It has ${agent.binaries.map(({ key }) => key).join(", ") || "no binary, npx or uvx"}.`,
      );
    const [cmd = "", ...args] = launcher.command;
    if (launcher.lookup?.problem)
      throw new UsageError(`${show(id)} runs ${show(cmd, 300)}, which ${launcher.lookup.problem}.`);
    return { command: [programOf(cmd), ...args], env: launcher.env };
  }
  throw new UsageError(
    `There is no agent ${show(id)} in ${places.join(" or ")}.${didYouMean(id, known)} Known ids: ${clip(known.join(", "), 1000) || "none"}.`,
  );
}
