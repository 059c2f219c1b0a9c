/** A link into the v1 specification, such as `spec("prompt-turn#cancellation")`. */
export function spec(page: string): string {
  return `https://agentclientprotocol.com/protocol/v1/${page}`;
}

export const specV2 = (page: string): string => `https://agentclientprotocol.com/protocol/v2/${page}`;

/** A proposal, for what the schema has and its pages do not describe in full. */
export const rfd = (name: string): string => `https://agentclientprotocol.com/rfds/${name}`;

export const mcpSpec = (page: string): string => `https://modelcontextprotocol.io/specification/2025-11-25/${page}`;

const MOVED_IN_V2 = new Map([
  ["prompt-turn", "prompt-lifecycle"],
  ["file-system", "tool-calls"],
  ["session-modes", "session-config-options"],
]);

/** The page of v2 that takes the place of a link into v1. What is known of Desktop is known only of v1. */
export function sourceInV2(source: string): string | undefined {
  if (!source.startsWith(spec(""))) return DESKTOP_SOURCES.includes(source) ? undefined : source;
  const [page = ""] = source.slice(spec("").length).split("#");
  return specV2(MOVED_IN_V2.get(page) ?? page);
}

export const JSON_RPC_SPEC = "https://www.jsonrpc.org/specification";
export const DESKTOP_GUIDE = "https://docs.devin.ai/desktop/acp-custom";
export const DESKTOP_REGISTRY_GUIDE = "https://docs.devin.ai/desktop/acp";

/** Third parties' reports of what Desktop does. Rules that rest on them are warnings. */
export const DESKTOP_REPORTS = {
  attachments: "https://github.com/SEUNGJU-PARK-KR/devin-opencode-acp",
  traffic: "https://github.com/ansuman-shukla/devin-switch",
  terminalOutput: "https://github.com/cetio/devin-better-acp",
  batchFiles: "https://github.com/karstenheld3/Lana-V1",
} as const;

const DESKTOP_SOURCES: string[] = [DESKTOP_GUIDE, ...Object.values(DESKTOP_REPORTS)];
