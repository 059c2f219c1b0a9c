import { MEASURES } from "../../judge/appetite.js";
import { defineRule } from "../../judge/engine/rule.js";
import { appetiteIn } from "../../session/footprints.js";
import type { Appetite } from "../../trace/events.js";

const WORDS: Record<keyof Appetite, { saw: string; fix: string }> = {
  startupMs: {
    saw: "From its start until its first session was open, the agent took",
    fix: "Answer initialize and session/new first, and load the rest afterwards",
  },
  firstTokenMs: {
    saw: "Between the prompt and its first words, apart from the model's own time, the agent took",
    fix: "Do less before you ask the model, and send each piece of its text as it comes",
  },
  memoryBytes: {
    saw: "At the end of the scenario, the agent's processes held",
    fix: "Load less at the start, or start fewer processes",
  },
};

export default defineRule({
  id: "process/budget",
  severity: "error",
  summary: 'Start-up time, the delay of a first token and memory keep to your config\'s "budgets"',
  harm: "The agent is slower, or takes more memory, than you said that its user can bear.",
  rank: "nuisance",
  fix: "Make the agent quicker or smaller, or raise the budget.",
  unexercised: "nothing that has a budget was measured",
  isIntermittent: true,
  create: ({ report, pass, notApplicable }) => ({
    end(conversation) {
      const budgets = conversation.header?.budgets ?? {};
      if (MEASURES.every(({ field }) => budgets[field] === undefined))
        return notApplicable('the config has no "budgets"');
      const appetite = appetiteIn(conversation);
      for (const { field, key, show } of MEASURES) {
        const [budget, measured] = [budgets[field], appetite[field]];
        if (budget === undefined || !measured) continue;
        const [took, allowed] = [show(measured.value), show(budget)];
        if (measured.value <= budget) pass();
        else
          report({
            subject: key,
            message: `${WORDS[field].saw} ${took === allowed ? "just over its budget of" : `${took}. Its budget is`} ${allowed}.`,
            fix: `${WORDS[field].fix}; or raise budgets.${key}.`,
            evidence: measured.evidence,
          });
      }
    },
  }),
});
