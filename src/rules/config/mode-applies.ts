import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { hasRun } from "../../session/tool-effects.js";
import { enteredReadOnlyMode, permissionWithheld, succeeded } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { ownMessages, partsOf } from "../model/requests.js";

const wasLetWork = (turn: Turn): boolean =>
  succeeded(turn) && !permissionWithheld(turn) && turn.modelCalls.length > 0 && turn.effects.length > 0;
const worked = (turn: Turn): boolean => wasLetWork(turn) && turn.effects.some(hasRun);

export default defineRule({
  id: "config/mode-applies",
  severity: "warning",
  summary: "A mode such as plan makes a difference once it is chosen, and none once it is left",
  harm: "The user leaves a read-only mode, and the agent still cannot change files.",
  rank: "broken",
  fix: "Read the mode from the session in each turn. Do not build it into tools or a prompt that outlive the turn.",
  source: spec("session-modes"),
  explains: ["tool/write-works", "tool/file-change", "permission/allowed-runs"],
  needsModel: true,
  unexercised: "no file was changed before and after a turn in a mode such as plan",
  create({ report, pass }) {
    /** What the model was offered and told at the start of a turn, as far as an outline shows it. */
    const briefings = new Map<Turn, string>();
    return {
      modelRequest(request) {
        const { turn, tools, messages } = request;
        if (turn?.mode === undefined || briefings.has(turn)) return;
        const told = partsOf([...messages.filter(({ role }) => role === "system"), ...ownMessages(request)]);
        briefings.set(turn, `${tools.length} ${told.map(({ length }) => length)}`);
      },
      turn(turn) {
        const { earlier, mode, permissions, at, endedAt } = turn;
        if (!earlier) return;
        if (enteredReadOnlyMode(turn) && worked(earlier) && worked(turn)) {
          if (briefings.get(turn) !== briefings.get(earlier) || permissions.length !== earlier.permissions.length)
            return;
          // What a mode means is up to the agent, so its name proves nothing.
          report({
            subject: "no-effect",
            harm: "Files change in a mode that the user may take to be read-only.",
            rank: "unsafe",
            severity: "note",
            message: `In the mode ${show(mode)}, a file was changed just as in ${show(earlier.mode)}, and the request to the model looked the same.`,
            fix: "If the mode is meant to change nothing, take the tools that write out of the request, or refuse their calls.",
            evidence: [earlier.at, at, turn.effects.at(-1)?.at],
          });
          return;
        }
        const before = earlier.earlier;
        if (!before || !enteredReadOnlyMode(earlier) || !worked(before) || before.mode !== mode) return;
        if (worked(turn)) pass();
        else if (wasLetWork(turn)) {
          const told = turn.modelCalls.at(-1)?.toolResult;
          report({
            subject: "not-left",
            message: `A file could be changed in the mode ${show(mode)}, but no longer after a turn in ${show(earlier.mode)} and a change back.${told ? ` The model was told ${show(told, 200)}.` : ""}`,
            evidence: [before.at, earlier.at, at, endedAt],
          });
        }
      },
    };
  },
});
