// When each scenario starts, and how processes pass between them. `npm run bench -- profile` shows what these rest on.
import type { Scenario } from "../src/scripting.js";

/** The heaviest start first, so that their waits overlap with the others' work. */
const WEIGHTS: Record<string, number> = {
  "cancel/sweep": 24,
  "stop/bad-stream": 5,
  "subagent/children": 5,
  "session/concurrent": 4,
  "mcp/broken": 4,
  "stop/cut-stream": 4,
  "session/settings": 4,
  "cancel/tool": 3,
  "tool/error": 3,
  "stop/refusal": 3,
  "session/load": 3,
  "session/resume": 3,
  "session/close": 3,
  "tool/modes": 3,
  "tool/rounds": 3,
  "capability/none": 2,
  "capability/optional": 2,
  "session/long": 2,
  "stop/model-error": 2,
  "cancel/immediate": 2,
  "cancel/permission": 2,
  "desktop/during-turn": 2,
  "tool/files": 2,
  "mcp/rich": 2,
};

/** These come last, in this order. They use a process up, or time a cancel, for which all others must stand still. */
const CLOSING = [
  "stop/model-error",
  "process/shutdown",
  "tool/always",
  "cancel/tool",
  "desktop/during-turn",
  "cancel/permission",
  "cancel/immediate",
  "cancel/before-first-update",
  "cancel/mid-stream",
  "cancel/twice",
  "cancel/one-of-two",
  "jsonrpc/framing",
  "auth/unknown-method",
];

const CHANGES = { takes: "changed", leaves: "changed" } as const;

/** Any other that can inherit a process takes a `changed` one. */
const WEAR: Record<string, Scenario["wear"]> = {
  "turn/text": { leaves: "clean" },
  "cancel/sweep": {},
  // What an agent keeps for its whole process may belong to its first session, which a used one has left behind.
  "session/concurrent": { takes: undefined, leaves: "clean" },
  "mcp/broken": CHANGES,
  "mcp/stdio": CHANGES,
  "mcp/http": CHANGES,
  "mcp/sse": CHANGES,
  "mcp/rich": CHANGES,
  "session/settings": CHANGES,
  "config/options": CHANGES,
  "tool/modes": CHANGES,
  "desktop/during-turn": CHANGES,
  "tool/always": { takes: "changed", leaves: "spent" },
  "jsonrpc/framing": { takes: "spent" },
  "auth/unknown-method": { takes: "spent" },
};

export function withPacing(scenario: Scenario): Scenario {
  const { id, process } = scenario;
  const [weight, closing] = [WEIGHTS[id] ?? 1, CLOSING.indexOf(id)];
  const wear = WEAR[id] ?? (process && { takes: "changed" });
  return { weight, lead: closing < 0 ? weight : -1 - closing, wear, ...scenario };
}
