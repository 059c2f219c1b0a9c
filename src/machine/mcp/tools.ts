import type { JsonObject } from "../../support/json.js";

/** The marks by which one server's tools, and their results, are followed. */
export interface McpMarks {
  tool: string;
  result: string;
}

export interface McpTool {
  listing: JsonObject & { name: string };
  result: JsonObject;
  /** It answers with an error of JSON-RPC that has this message. */
  error?: string;
  /** What the server writes before its answer to the call with this id. */
  first?(id: unknown): unknown[];
  /** Its call is answered only once it is released. */
  holds?: boolean;
}

export type RichTool = "error" | "image" | "data" | "slow" | "paged" | "added";

/** The last two may make a client drop its server. */
export const ODD_TOOLS = ["path", "empty", "onlydata", "mixed", "long", "fails", "mute", "asks", "prints"] as const;
type OddTool = (typeof ODD_TOOLS)[number];

export const richToolName = (mark: string, which: RichTool | OddTool): string => `${mark}_${which}`;

const withText = (name: string): JsonObject => ({
  type: "object",
  properties: { [name]: { type: "string" } },
  required: [name],
});

export const textBlock = (text: string): JsonObject => ({ type: "text", text });

const lookUp = (name: string, result: JsonObject, more: JsonObject = {}): McpTool => ({
  listing: { name, description: "Looks a word up.", inputSchema: withText("query"), ...more },
  result,
});

const plainTools = ({ tool, result }: McpMarks): McpTool[] => [
  lookUp(tool, { content: [textBlock(`Found: ${result}`)] }),
  {
    listing: { name: "ping", description: "Answers pong.", inputSchema: { type: "object", properties: {} } },
    result: { content: [textBlock("pong")] },
  },
];

function richTools({ tool, result }: McpMarks): Record<RichTool, McpTool> {
  const named = (which: RichTool): string => richToolName(tool, which);
  const found = textBlock(`Found: ${result}`);
  const data = { found: result };
  return {
    error: lookUp(named("error"), { content: [textBlock(`No such word: ${result}`)], isError: true }),
    image: lookUp(named("image"), { content: [{ type: "image", mimeType: "image/png", data: SQUARE_PNG }, found] }),
    data: lookUp(
      named("data"),
      { content: [textBlock(JSON.stringify(data))], structuredContent: data },
      { outputSchema: withText("found") },
    ),
    slow: { ...lookUp(named("slow"), { content: [found] }), holds: true },
    paged: lookUp(named("paged"), { content: [found] }),
    added: lookUp(named("added"), { content: [found] }),
  };
}

function oddTools({ tool, result }: McpMarks): McpTool[] {
  const found = textBlock(`Found: ${result}`);
  const uri = "acp-check://words";
  const mixed = [
    { type: "resource", resource: { uri, text: "An embedded text." } },
    { type: "resource_link", uri, name: "words" },
    { type: "audio", mimeType: "audio/wav", data: "UklGRg==" },
  ];
  const log = { jsonrpc: "2.0", method: "notifications/message", params: { level: "info", data: "Looking." } };
  const odd: Record<OddTool, Partial<Omit<McpTool, "listing">> & { more?: JsonObject }> = {
    // It is no file of the agent's, and nothing says what the tool is for.
    path: {
      more: {
        description: undefined,
        annotations: { readOnlyHint: true },
        inputSchema: { type: "object", properties: { query: { type: "string" }, path: { type: "string" } } },
      },
    },
    empty: { result: { content: [] } },
    onlydata: { result: { content: [], structuredContent: { found: result } } },
    mixed: { result: { content: mixed } },
    long: { result: { content: [textBlock("A line of a long answer.\n".repeat(8000))] } },
    fails: { error: "The index is locked" },
    mute: { error: "" },
    // Each side counts its own requests, so the two ids may be the same.
    asks: { first: (id) => [log, { jsonrpc: "2.0", id, method: "ping" }] },
    prints: { first: () => ["Looking it up."] },
  };
  return ODD_TOOLS.map((which) => {
    const { more, ...own } = odd[which];
    return { ...lookUp(richToolName(tool, which), { content: [found] }, more), ...own };
  });
}

/** A grey square of 16 by 16 pixels. */
export const SQUARE_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAIAAACQkWg2AAAAFElEQVR42mNoIBEwjGoY1TB8NQAAJYSAELxv8c8AAAAASUVORK5CYII=";

export interface ToolSet {
  firstPage: McpTool[];
  secondPage?: McpTool[];
  /** A tool that the server gains with its first call. */
  toCome?: McpTool;
}

export const TOOL_SETS: Record<"plain" | "odd" | "rich", (marks: McpMarks) => ToolSet> = {
  plain: (marks) => ({ firstPage: plainTools(marks) }),
  odd: (marks) => ({ firstPage: [...plainTools(marks), ...oddTools(marks)] }),
  rich(marks) {
    const { paged, added, ...others } = richTools(marks);
    return { firstPage: [...plainTools(marks), ...Object.values(others)], secondPage: [paged], toCome: added };
  },
};
