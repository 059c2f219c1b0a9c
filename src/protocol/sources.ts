/** A link into the v1 specification, such as `spec("prompt-turn#cancellation")`. */
export function spec(page: string): string {
  return `https://agentclientprotocol.com/protocol/v1/${page}`;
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
