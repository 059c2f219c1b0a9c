import { defineRegistryRule, type RegistryFault } from "../../judge/engine/registry.js";
import { launcherFor } from "../../protocol/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRegistryRule({
  id: "registry/command",
  severity: "error",
  summary: "The command for this machine exists and is executable",
  harm: "The agent is listed, and does not start.",
  rank: "broken",
  fix: "Install the program, since Desktop downloads nothing, and give its absolute path in cmd and its arguments in args.",
  source: DESKTOP_REGISTRY_GUIDE,
  check({ agents, platform }) {
    const local = agents.flatMap((agent) => {
      const launcher = launcherFor(agent, platform);
      return launcher ? { id: agent.id, ...launcher } : [];
    });
    if (local.length === 0) return undefined;
    return local.flatMap(({ id, line, command, lookup: { problem, missingScript } = {} }): RegistryFault[] => {
      if (problem)
        return [{ subject: id, line, message: `${show(id)} runs ${show(command[0], 300)}, which ${problem}.` }];
      if (!missingScript) return [];
      const message = `${show(id)} is given the script ${show(missingScript, 300)}, which does not exist.`;
      return [{ subject: id, line, severity: "warning", message, fix: "Correct the path in args." }];
    });
  },
});
