import { defineRegistryRule } from "../../judge/engine/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { BUNDLED_ID, PUBLIC_IDS } from "./public-ids.js";

/** The guide's own sample of a local registry has this id. */
const IN_GUIDE = "devin-cli";

export default defineRegistryRule({
  id: "registry/ids",
  severity: "error",
  summary: "Ids are well formed, differ, and are not those of agents that Desktop bundles",
  harm: "Desktop leaves the entry out, or starts another agent in its place.",
  rank: "broken",
  fix: "Give the entry an id of its own, in lower-case letters, digits and hyphens.",
  source: DESKTOP_REGISTRY_GUIDE,
  check({ agents }) {
    if (agents.length === 0) return undefined;
    const seen = new Set<string>();
    return agents.flatMap(({ id, line }) => {
      const fault = (problem: string, severity?: "warning" | "note") => ({
        subject: id,
        line,
        severity,
        message: `The id ${show(id)} ${problem}.`,
      });
      if (seen.has(id)) return fault("is used by two entries");
      seen.add(id);
      if (id === BUNDLED_ID)
        return fault("is built into Desktop, which is reported to ignore a local entry with it", "warning");
      if (PUBLIC_IDS.includes(id))
        return fault("is in the public ACP registry, so Desktop may start that agent in place of this one", "note");
      if (!/^[a-z][a-z0-9-]*$/.test(id)) return fault("does not fit the registry format", "warning");
      return id.startsWith("devin") && id !== IN_GUIDE
        ? fault("starts with devin, which is reported to bring up Desktop's own model picker", "note")
        : [];
    });
  },
});
