import type { ClientProfile } from "../initialize.js";

/** The best-supported reconstruction of what Desktop offers; docs/desktop.md gives the evidence. */
export const DESKTOP: ClientProfile = {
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
};
