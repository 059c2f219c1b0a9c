import { defineRegistryRule } from "../../judge/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

/** Desktop's own entries. Which public entries it also builds in is not known. */
const BUILT_IN = ["devin-cli", "devin-cloud"];

export default defineRegistryRule({
  id: "registry/ids",
  severity: "error",
  summary: "Ids are well formed, differ, and are not Desktop's own",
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
      if (BUILT_IN.includes(id))
        return fault("is built into Desktop, which is reported to ignore a local entry with it");
      if (!/^[a-z][a-z0-9-]*$/.test(id)) return fault("does not fit the registry format", "warning");
      return id.startsWith("devin")
        ? fault("starts with devin, which is reported to bring up Desktop's own model picker", "note")
        : [];
    });
  },
});
