import { defineRule } from "../../judge/engine/rule.js";
import { choicesOf, modeIdsOf, optionIdOf } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { dig, objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { onSettings } from "../helpers.js";

export default defineRule({
  id: "config/current-value",
  severity: "warning",
  summary: "The current mode, and each option's current value, is among those offered",
  harm: "The picker shows no choice, or another than the one in force.",
  rank: "misleading",
  fix: "Add the current value to the list, or start from one that is in it.",
  inV2: { severity: "error", keyword: "MUST" },
  source: spec("session-config-options#initial-state"),
  covers: ["CONFIG-001", "MODES-001"],
  unexercised: "the agent gave no valid select options or modes",
  create({ report, pass }) {
    const judge = (subject: string, current: unknown, offered: string[]): void => {
      if (typeof current !== "string") return;
      if (offered.includes(current)) pass();
      else
        report({
          subject,
          message: `The current value of ${subject} is ${show(current)}, which is not among ${show(offered)}.`,
        });
    };
    const listeners = onSettings((state) => {
      judge("modes", dig(state, "modes", "currentModeId"), modeIdsOf(state.modes));
      for (const option of objectsAt(state, "configOptions")) {
        const [name, choices] = [`option ${show(optionIdOf(option))}`, choicesOf(option)];
        if (option.type === "select") judge(name, option.currentValue, choices);
        if (new Set(choices).size < choices.length)
          report({
            onlyIn: 2,
            subject: `${name} choices`,
            message: `The ${name} offers a value twice, among ${show(choices)}.`,
            fix: "Give each choice a value of its own, across all groups.",
          });
      }
    });
    return {
      ...listeners,
      update(update) {
        listeners.update?.(update);
        const { kind, body, session } = update;
        // Another model may bring other modes, and nothing in the protocol lets an agent list them anew.
        if (kind !== "current_mode_update" || session?.lastChange?.method === "session/set_config_option") return;
        const offered = modeIdsOf(session?.settings.modes);
        if (offered.length > 0) judge("current_mode_update", body.currentModeId, offered);
      },
    };
  },
});
