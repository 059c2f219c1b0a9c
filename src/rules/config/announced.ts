import { defineRule } from "../../judge/engine/rule.js";
import { optionIdOf } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import type { ClientRequest } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "config/announced",
  severity: "warning",
  protocolVersion: 2,
  summary: "A change of an option is also sent as config_option_update, ahead of the response",
  harm: "A client that follows updates goes on showing the option's old value.",
  rank: "misleading",
  fix: "Send config_option_update with the whole list before you answer session/set_config_option.",
  source: specV2("session-config-options"),
  keyword: "SHOULD",
  unexercised: "no change of an offered option succeeded",
  isIntermittent: true,
  create({ report, pass }) {
    const unannounced = new Set<ClientRequest>();
    const changes = new WeakSet<ClientRequest>();
    return {
      request(request) {
        const { method, params, session, mistake } = request;
        const option = objectsAt(session?.settings, "configOptions").find((one) => optionIdOf(one) === params.configId);
        if (method !== "session/set_config_option" || mistake || !option || option.currentValue === params.value)
          return;
        changes.add(request);
        unannounced.add(request);
      },
      update({ session, kind }) {
        for (const request of kind === "config_option_update" ? unannounced : [])
          if (request.session === session) unannounced.delete(request);
      },
      settled(request) {
        const wasSilent = unannounced.delete(request);
        if (!changes.has(request) || !request.result) return;
        if (!wasSilent) pass();
        else
          report({
            subject: "no-update",
            message: `${show(request.params.configId)} was changed, with no config_option_update before the result.`,
            evidence: [request.at, request.endedAt],
          });
      },
    };
  },
});
