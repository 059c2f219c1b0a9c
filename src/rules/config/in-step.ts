import { defineRule } from "../../judge/engine/rule.js";
import { choicesOf, modeOptionOf } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { dig, type JsonObject } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "config/in-step",
  severity: "warning",
  summary: "Modes and the config option of category mode agree",
  harm: "The user is shown one mode while another is in force.",
  rank: "misleading",
  fix: "Keep one value for the mode. When it changes, send both current_mode_update and config_option_update.",
  protocolVersion: 1,
  source: spec("session-config-options#relationship-to-session-modes"),
  keyword: "SHOULD",
  unexercised: "no current mode was seen that is also a choice of a mode option",
  create({ report, pass, here }) {
    /** The mode that session/set_mode last chose, until the option is changed or shows it. */
    const chosen = new Map<ObservedSession, { mode: unknown; at: Excerpt }>();
    const compare = (state: JsonObject, mode: unknown, since?: Excerpt): void => {
      const option = modeOptionOf(state);
      if (!option || typeof mode !== "string" || !choicesOf(option).includes(mode)) return;
      if (option.currentValue === mode) pass();
      else
        report({
          subject: "mode",
          message: `The mode is ${show(mode)}, but the mode option says ${show(option.currentValue)}.`,
          evidence: [since, here()],
        });
    };
    return {
      settled({ method, params, result, session, mistake }) {
        if (!result || !session) return;
        const choice = chosen.get(session);
        if (method === "session/set_mode" && !mistake) chosen.set(session, { mode: params.modeId, at: here() });
        else if (method !== "session/set_config_option") compare(result, dig(result, "modes", "currentModeId"));
        else if (params.configId === modeOptionOf(result)?.id) chosen.delete(session);
        else if (choice) compare(result, choice.mode, choice.at);
      },
      request({ method, session }) {
        // A turn, or another change, may move the mode by itself.
        if (session && (method === "session/prompt" || method === "session/set_mode")) chosen.delete(session);
      },
      update({ kind, session, body }) {
        if (kind === "current_mode_update" && session && body.currentModeId !== chosen.get(session)?.mode)
          chosen.delete(session);
      },
      observation({ event }) {
        for (const [session, { mode, at }] of event === "quiet" ? chosen : []) {
          const option = modeOptionOf(session.settings);
          if (!option || option.currentValue === mode || !choicesOf(option).includes(mode as string)) continue;
          const message =
            "After session/set_mode, no config_option_update told the client that the mode option had changed too.";
          report({ subject: "no-update", severity: "note", message, evidence: [at, here()] });
        }
      },
    };
  },
});
