import { defineRegistryRule, type RegistryFault } from "../../judge/engine/registry.js";
import { launcherFor } from "../../protocol/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";
import { nearest, show } from "../../support/text.js";

const PLATFORMS = ["darwin", "linux", "windows"].flatMap((system) => [`${system}-aarch64`, `${system}-x86_64`]);

function meantBy(key: string): string | undefined {
  const renamed = key
    .toLowerCase()
    .replace("arm64", "aarch64")
    .replace(/x64|amd64/, "x86_64")
    .replace(/macos|osx/, "darwin")
    .replace("win32", "windows");
  return nearest(renamed, PLATFORMS, false);
}

export default defineRegistryRule({
  id: "registry/platform",
  severity: "error",
  summary: "Platform keys are ones that Desktop looks for",
  harm: "The agent cannot be started on that kind of machine.",
  rank: "broken",
  fix: "Use darwin, linux or windows, followed by -aarch64 or -x86_64.",
  source: DESKTOP_REGISTRY_GUIDE,
  check({ agents, platform }) {
    if (agents.length === 0) return undefined;
    return agents.flatMap((agent): RegistryFault | RegistryFault[] => {
      const { id, binaries, runners } = agent;
      const wrong = binaries.filter(({ key }) => !PLATFORMS.includes(key));
      // One file often serves several machines, so having nothing for this one is no fault.
      if (wrong.length === 0 && binaries.length > 0 && !launcherFor(agent, platform)) {
        const message = `${show(id)} has nothing for this machine (${platform}), only ${binaries.map(({ key }) => key).join(", ")}.`;
        return {
          subject: id,
          line: agent.line,
          severity: "note",
          message,
          fix: `Add ${platform} to use it here.`,
        };
      }
      return wrong.map(({ key, line }) => ({
        subject: `${id} ${key}`,
        line,
        severity:
          runners.length === 0 &&
          (wrong.length === binaries.length || (meantBy(key) === platform && !launcherFor(agent, platform)))
            ? "error"
            : "warning",
        message: `${show(id)} has the platform key ${show(key)}, which no machine matches.`,
        fix: `Rename it to ${meantBy(key)}.`,
      }));
    });
  },
});
