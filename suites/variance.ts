import type { Scenario } from "../src/scripting.js";

/**
 * The scenarios of every client in which one may fare otherwise than another, since it offers or answers other things.
 * A run with several clients leaves the rest to its first.
 */
const VARIES_WITH: Record<string, Scenario["variesWith"]> = {
  "turn/text": "client",
  "tool/allow": "client",
  "tool/write": "client",
  "tool/files": "client",
  "tool/reject": "terminal",
  "tool/rounds": "terminal",
  "cancel/tool": "terminal",
};

export const withVariance = (scenario: Scenario): Scenario => ({ variesWith: VARIES_WITH[scenario.id], ...scenario });
