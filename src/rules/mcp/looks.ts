import type { Listeners } from "../../session/signals.js";
import type { McpFacts } from "../../trace/events.js";

/** Listens to each look at a server but the first, which may come while the agent is still connecting. */
export function onLaterLooks(listener: (facts: McpFacts) => void): Listeners {
  const seen = new Set<string | undefined>();
  return {
    observation(event) {
      if (event.event !== "mcp") return;
      if (seen.has(event.tool)) listener(event);
      seen.add(event.tool);
    },
  };
}

/** A sentence on what the server last refused, if anything, with a space in front. */
export const refusalIn = ({ refused = [] }: McpFacts): string =>
  refused.length > 0 ? ` The server refused a request, as a real one would: ${refused.at(-1)}.` : "";

export const isOverHttp = (server: string): boolean => server === "http" || server === "sse";
