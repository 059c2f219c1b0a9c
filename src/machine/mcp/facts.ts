// What a stub server saw of the agent. A fact is a line, since a stdio server can tell them only through a file.
import type { McpFacts } from "../../trace/events.js";

type Fact =
  | "started"
  | "cwd"
  | "initialized"
  | "canary-in-args"
  | "got-secret"
  | "sent"
  | "called"
  | "failed"
  | "refused"
  | "paged"
  | "next-page"
  | "changed"
  | "new-list"
  | "held"
  | "cancelled"
  | "released";

export type Note = (fact: Fact, detail?: string) => void;

const DETAILS_KEPT = 20;
const SENT_KEPT = 100;

export const lineOf = (fact: Fact, detail = ""): string => `${fact} ${detail}`;

export function detailsOf(fact: Fact, lines: string[], most = DETAILS_KEPT): string[] {
  const own = lines.flatMap((line) => (line.startsWith(lineOf(fact)) ? line.slice(lineOf(fact).length) : []));
  return [...new Set(own)].slice(-most);
}

export function factsIn(lines: string[]): McpFacts {
  const has = (fact: Fact): boolean => detailsOf(fact, lines).length > 0;
  const ifAny = (fact: Fact): string[] | undefined => (has(fact) ? detailsOf(fact, lines) : undefined);
  const ifDue = (occasion: Fact, response: Fact): boolean | undefined =>
    has(occasion) || has(response) ? has(response) : undefined;
  return {
    state: (["initialized", "started"] as const).find(has) ?? "absent",
    canaryInArgs: has("canary-in-args"),
    gotSecret: has("got-secret"),
    sent: detailsOf("sent", lines, SENT_KEPT),
    called: detailsOf("called", lines),
    failed: ifAny("failed"),
    refused: ifAny("refused"),
    gotNextPage: ifDue("paged", "next-page"),
    gotNewList: ifDue("changed", "new-list"),
    // A server that the agent has ended never gets to release its call.
    gotCancel: ifDue("released", "cancelled"),
  };
}

/** What goes the other way: once such a file exists, the server answers the calls that it holds, or exits. */
export const orderFileOf = (log: string, order: "release" | "crash"): string => `${log}.${order}`;
