import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { stringsIn } from "../../support/json.js";
import { marksIn } from "../../trace/marks.js";
import { judgingTurnRequests, marksHeld, theRequest } from "./requests.js";

export default defineRule({
  id: "model/system-prompt",
  severity: "warning",
  summary: "A system prompt that the agent accepted is in its requests",
  harm: "The model never gets the instructions that the user set.",
  rank: "misleading",
  fix: "Add the content of `systemPrompt` to the model's instructions in every request, whether it came with session/new, session/load or session/resume.",
  source: spec("session-setup"),
  feature: "sessionCapabilities.systemPrompt",
  needsModel: true,
  unexercised: "no request to the model was made in a session with a marked system prompt",
  create(context) {
    const given = new WeakMap<object, { marks: string[]; at: Excerpt }>();
    return {
      settled({ params, result, session, mistake, at, sessionState }) {
        const marks =
          result && !mistake && sessionState !== "active" ? marksIn(stringsIn(params.systemPrompt).join(" ")) : [];
        if (session && marks.length > 0) given.set(session, { marks, at });
      },
      ...judgingTurnRequests(context, ({ messages, call }, turn) => {
        const { marks, at } = given.get(turn.session) ?? {};
        if (!marks) return undefined;
        const held = marksHeld(messages);
        if (marks.every((mark) => held.has(mark))) return [];
        return [
          { subject: "lost", message: `${theRequest(turn, call)} lacks the session's system prompt.`, evidence: [at] },
        ];
      }),
    };
  },
});
