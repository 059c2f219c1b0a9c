import type { Excerpt, Session } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import { modeIdsOf, modeOptionOf } from "../../protocol/v1/accessors.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "desktop/no-modes",
  severity: "error",
  summary: "Modes are never offered only as `modes`, which Desktop does not show",
  fix: 'Offer the same choices as a config option with "category": "mode". Keep `modes` beside it for other clients.',
  source: DESKTOP_GUIDE,
  unexercised: "no session was opened",
  create({ report, pass, here }) {
    const opened = new Map<Session, Excerpt>();
    return {
      settled({ method, session, result, resultInvalid }) {
        if (session && result && !resultInvalid && /^session\/(new|load|resume)$/.test(method) && !opened.has(session))
          opened.set(session, here());
      },
      // Judged at the end, since the option may follow in an update.
      end() {
        for (const [{ settings }, at] of opened) {
          const modes = modeIdsOf(settings.modes);
          if (modes.length === 0 || modeOptionOf(settings)) pass();
          else
            report({
              subject: "modes",
              message: `The modes ${show(modes)} are offered only as \`modes\`, so Desktop's user cannot choose one.`,
              evidence: [at],
            });
        }
      },
    };
  },
});
