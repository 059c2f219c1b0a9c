import type { ClientProfile } from "./profile.js";
import { methodNotFound, USUAL_FILES } from "./usual-ways.js";

/** The best-supported reconstruction of what Desktop offers; docs/desktop.md gives the evidence. */
export const DESKTOP: ClientProfile = {
  name: "desktop",
  title: "Desktop",
  standsFor: "Devin Desktop, from its guide and reports",
  knownAs: /^windsurf/,
  info: { name: "windsurf", version: "1.110.1" },
  capabilities: {
    fs: { readTextFile: true, writeTextFile: true },
    elicitation: { form: {} },
    _meta: {
      "cognition.ai/subagentSupport": true,
      "cognition.ai/multiRootWorkspace": true,
      "cognition.ai/partialContent": true,
      "cognition.ai/messageGrouping": true,
      "cognition.ai/groupedSessionConfigOptions": true,
      "cognition.ai/revert": true,
      "cognition.ai/mcp": true,
      "cognition.ai/requestDiagnostics": false,
    },
  },
  ids: "from-1",
  // Its habits and limits have the scenarios and the rules of the family `desktop`.
  habits: [],
  files: USUAL_FILES,
  unknownMethod: methodNotFound,
  drops: {},
  departures: {},
  unknown: ["its request ids", "how it answers for files", "how it ends an agent"],
};
