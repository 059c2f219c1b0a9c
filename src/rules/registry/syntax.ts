import { defineRegistryRule } from "../../judge/engine/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";

export default defineRegistryRule({
  id: "registry/syntax",
  severity: "error",
  summary: "The registry is JSON; comments and trailing commas are fine",
  harm: "Desktop shows none of the file's agents.",
  rank: "broken",
  fix: "Correct the syntax. Until then Desktop shows none of the file's agents.",
  source: DESKTOP_REGISTRY_GUIDE,
  check({ syntaxError }) {
    if (!syntaxError) return [];
    const { line, column, message } = syntaxError;
    return [{ subject: "syntax", line, message: `At line ${line}, column ${column}: ${message}.` }];
  },
});
