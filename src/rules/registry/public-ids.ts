/** The one id for which Desktop is reported to have used its bundled entry, and ignored a local one. */
export const BUNDLED_ID = "codebuddy-code";

/** Well-known ids of the public ACP registry, which Desktop bundles a copy of. Not all of them. */
export const PUBLIC_IDS = [
  "auggie",
  "claude-acp",
  "cline",
  "codex-acp",
  "cursor",
  "factory-droid",
  "gemini",
  "github-copilot-cli",
  "goose",
  "junie",
  "kimi",
  "mistral-vibe",
  "opencode",
  "pi-acp",
  "qwen-code",
];
