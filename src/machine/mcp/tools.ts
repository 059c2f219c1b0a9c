import type { JsonObject } from "../../support/json.js";

/** The marks by which one server's tools, and their results, are followed. */
export interface McpMarks {
  tool: string;
  result: string;
}

export interface McpTool {
  listing: JsonObject & { name: string };
  result: JsonObject;
  /** Its call is answered only once it is released. */
  holds?: boolean;
}

export type RichTool = "error" | "image" | "data" | "slow" | "paged" | "added";

export const richToolName = (mark: string, which: RichTool): string => `${mark}_${which}`;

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

export const plainTools = ({ tool, result }: McpMarks): McpTool[] => [
  lookUp(tool, { content: [textBlock(`Found: ${result}`)] }),
  {
    listing: { name: "ping", description: "Answers pong.", inputSchema: { type: "object", properties: {} } },
    result: { content: [textBlock("pong")] },
  },
];

export function richTools({ tool, result }: McpMarks): Record<RichTool, McpTool> {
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

/** A grey square of 16 by 16 pixels. */
export const SQUARE_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAIAAACQkWg2AAAAFElEQVR42mNoIBEwjGoY1TB8NQAAJYSAELxv8c8AAAAASUVORK5CYII=";
