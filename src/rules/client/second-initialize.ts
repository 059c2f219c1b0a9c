import { hasHabit } from "../../client/profiles/profile.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";

export default defineRule({
  id: "client/second-initialize",
  severity: "warning",
  summary: "A second initialize on one process succeeds",
  harm: "A chat fails to open in a client that initializes the agent once for each.",
  rank: "broken",
  fix: "Answer a repeated initialize as you did the first, and leave your sessions as they are.",
  protocolVersion: 1,
  isFor: hasHabit("second-initialize"),
  unexercised: "initialize was not sent a second time",
  fields: ["/error"],
  create({ report, pass }) {
    const initialized = new WeakSet<object>();
    return {
      settled(request) {
        const { method, connection, result, error, at, endedAt } = request;
        if (method !== "initialize") return;
        if (!initialized.has(connection)) return result && initialized.add(connection);
        if (result) pass();
        else if (error)
          report({
            subject: "refused",
            message: `${connection.client.title} sends initialize twice to one process. The second ${failureOf(request)}.`,
            evidence: [at, endedAt],
            failed: [request],
          });
      },
    };
  },
});
