// How an agent treated each MCP server that it was given.
import type { Excerpt } from "../../session/types.js";
import type { McpFacts, Observation } from "../../trace/events.js";
import { type Line, lineOf } from "./line.js";

const MOST_SERVERS = 50;

const whether = (did: boolean | undefined, what: string): string | undefined =>
  did === undefined ? undefined : `${did ? "" : "no "}${what}`;

export class ServerFacts {
  private readonly latest = new Map<string, McpFacts & { at: Excerpt }>();

  constructor(private readonly here: () => Excerpt) {}

  observation(event: Observation): void {
    if (event.event === "mcp" && this.latest.size < MOST_SERVERS)
      this.latest.set(event.server, { ...event, at: this.here() });
  }

  /** Whether one that was never called had been started by the end is a race. */
  lines(): Line[] {
    return [...this.latest.values()]
      .filter(({ called = [] }) => called.length > 0)
      .flatMap(({ gotSecret, gotNextPage, gotNewList, gotCancel, refused = [], at }) =>
        lineOf(
          "the MCP server gets",
          [
            whether(gotSecret, "credentials"),
            whether(gotNextPage, "request for more tools"),
            whether(gotNewList, "request for its changed tools"),
            whether(gotCancel, "cancel"),
            refused.length > 0 && "requests that it refuses",
          ],
          [at],
        ),
      );
  }
}
