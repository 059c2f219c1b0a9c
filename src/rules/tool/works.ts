import { guessAt } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";
import { show } from "../../support/text.js";
import { UNSERVED_CALLS } from "../explanations.js";

/** A failure of the tool itself, as against a complaint about arguments that were made up. */
const BROKEN =
  /not (available|initiali[sz]ed|implemented|defined|a function)|unavailable|Traceback|NoneType|of (undefined|null)|nil pointer|panicked|(Attribute|Reference|Name)Error/i;

export default defineRule({
  id: "tool/works",
  severity: "warning",
  summary: "A tool that the model is offered does not fail for a reason inside the agent",
  harm: "One of the agent's tools fails whenever the model uses it.",
  rank: "broken",
  fix: "Give the tool what it needs in an ACP session too, or do not offer it there.",
  source: spec("tool-calls"),
  followsFrom: UNSERVED_CALLS,
  needsModel: true,
  unexercised: "no tool was called by name, and seen to work",
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const { kind, name, result, toolCall, isBesideRefusal, evidence } of followedCalls(turn)) {
        const words = result?.tail;
        if (kind !== "named" || words === undefined || isBesideRefusal) continue;
        const hasFailed = result?.failed || toolCall?.status === "failed" || /^.{0,20}\berror\b/i.test(words);
        if (!hasFailed) pass();
        else if (BROKEN.test(words) && !guessAt([words]))
          report({
            subject: name,
            message: `The model is offered the tool ${show(name)}, but a call of it failed with ${show(words, 200)}.`,
            evidence,
          });
      }
    },
  }),
});
