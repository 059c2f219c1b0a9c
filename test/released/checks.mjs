// Written for release 36bc645, and never to be changed: it reads what that release gave to a user's rule.
import { defineRule, defineScenario } from "acp-check";

export const scenario = defineScenario({
  id: "ours/tour",
  summary: "A marked request, a tool, and a turn that is given up",
  process: "shared",
  async run(driver) {
    const session = await driver.open();
    await session.agent.request("_ours/ping", {}, { probe: "ping" });
    await session.agent.request("ours/nothing", {}, { probe: "unknown-method" });
    const job = driver.job();
    await session.prompt("Run it", {
      model: [{ shell: job.command }, { say: "Ran." }],
      permission: "allow",
      watch: [job],
      probe: "tool",
    });
    await session.prompt("Wait", { model: { say: "Wait for it", hold: "after-first-token" }, giveUpAfterMs: 1500 });
  },
});

export const rule = defineRule({
  id: "ours/facts",
  severity: "note",
  summary: "Says what it was given",
  fix: "Nothing.",
  create({ report, conversation }) {
    const tell = (subject, ...facts) =>
      conversation.header.scenario === "ours/tour" && report({ subject, message: JSON.stringify(facts) });
    return {
      settled: ({ probe, method, ending, error, wellFormed }) =>
        probe === "ping" && tell("ping", method, ending, error.code, wellFormed),
      turn({
        probe,
        prompt,
        text,
        stopReason,
        ending,
        disturbedBy,
        alongside,
        toolCalls,
        permissions,
        modelCalls,
        effects,
        session,
      }) {
        if (probe === "tool")
          tell(
            "tool",
            text,
            stopReason,
            toolCalls[0].status,
            permissions[0].answer,
            modelCalls.length,
            effects.at(-1).state,
          );
        if (prompt === "Wait") tell("given-up", ending, disturbedBy, alongside.size, session.openTurns.length);
      },
      process: ({ greeting, offered, exit }) =>
        tell("process", greeting.agentInfo.name, offered.fs.readTextFile, exit.unprompted),
      end: ({ turns, setbacks, sessionsOpened }) => tell("end", turns.length, setbacks.length, sessionsOpened),
    };
  },
});
