// The things that can outlive a turn: terminals, tool calls and children.
import { asString, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";

/** Names an item within its session, as in `terminal t1`. */
export const itemKey = (type: "terminal" | "tool_call" | "subagent", id: unknown): string =>
  `${type} ${clip(asString(id))}`;

const ID_FIELDS = { terminal: "terminalId", tool_call: "toolCallId", subagent: "sessionId" } as const;
const ITEMS_KEPT = 200;

/** The items that a state lists. Nothing if it does not report background work. */
export function backgroundIn(state: JsonObject): string[] | undefined {
  if (!Array.isArray(state.background)) return undefined;
  return objectsAt(state, "background")
    .slice(0, ITEMS_KEPT)
    .flatMap((item) =>
      item.type === "terminal" || item.type === "tool_call" || item.type === "subagent"
        ? itemKey(item.type, item[ID_FIELDS[item.type]])
        : [],
    );
}

/** The base64 in an update of a terminal: a piece of its output, or all of it. */
export const terminalDataIn = (update: JsonObject): string | undefined =>
  update.sessionUpdate === "terminal_output_chunk" ? stringAt(update, "data") : stringAt(update, "output", "data");

export const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
