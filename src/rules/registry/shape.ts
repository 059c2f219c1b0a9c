import { defineRegistryRule } from "../../judge/engine/registry.js";
import { DESKTOP_REGISTRY_GUIDE } from "../../protocol/sources.js";

export default defineRegistryRule({
  id: "registry/shape",
  severity: "error",
  summary: "Entries have the fields of the registry format",
  harm: "Desktop may leave the entry out, or be unable to start it.",
  rank: "broken",
  fix: "Correct the field that is named. An entry has an id, a name, a version, a description and a distribution with a cmd or a package; args is a list of strings.",
  source: DESKTOP_REGISTRY_GUIDE,
  check: ({ syntaxError, flaws }) =>
    syntaxError
      ? undefined
      : flaws.map(({ field, line, message, fatal }) => ({
          subject: field,
          line,
          message: `${field} ${message}.`,
          severity: fatal ? "error" : "warning",
        })),
});
