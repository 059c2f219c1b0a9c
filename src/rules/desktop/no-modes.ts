import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { show } from "../../support/text.js";
import { modesWithoutOption } from "../config/unshown-modes.js";
import { MODES_UNSHOWN } from "../origins.js";

export default defineRule({
  id: "desktop/no-modes",
  severity: "error",
  summary: "A choice of modes is never offered only as `modes`, which Desktop does not show",
  harm: "Desktop's user cannot choose a mode.",
  rank: "broken",
  fix: 'Offer the same choices as a config option with "category": "mode". Keep `modes` beside it for other clients.',
  protocolVersion: 1,
  source: DESKTOP_GUIDE,
  unexercised: "no session was opened with a valid result",
  fields: ["/result/modes"],
  create({ report, pass, here }) {
    const opened = new Map<ObservedSession, Excerpt>();
    return {
      settled({ method, session, result, resultInvalid }) {
        if (session && result && !resultInvalid && /^session\/(new|load|resume)$/.test(method) && !opened.has(session))
          opened.set(session, here());
      },
      // Judged at the end, since the option may follow in an update.
      end() {
        for (const [session, at] of opened) {
          const modes = modesWithoutOption(session);
          if (modes.length === 0) pass();
          else
            report({
              subject: "modes",
              origin: MODES_UNSHOWN,
              message: `The modes ${show(modes)} are offered only as \`modes\`, so Desktop's user cannot choose one.`,
              evidence: [at],
            });
        }
      },
    };
  },
});
