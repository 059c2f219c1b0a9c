import { join } from "node:path";
import { COMPACT_COMMAND, type Driver, defineScenario, type Session, type TurnResult } from "../src/scripting.js";
import { answer } from "./turns.js";

const SETTLING_MS = 500;
/** A real model may take long over a summary. */
const COMPACTION_MS = 30_000;

/** A turn that invites a plan and a file write, which is what agents use the client's capabilities for. */
function planAndWrite(driver: Driver, session: Session): Promise<TurnResult> {
  const path = join(driver.cwd, "greeting.txt");
  const steps = [
    ...(driver.hasTool("plan") ? [{ plan: ["Write the file"] }] : []),
    ...(driver.hasTool("write") || !driver.usesModel ? [{ write: { path, content: "hello\n" } }] : []),
  ];
  return session.prompt(`Make a plan, then write the word hello to ${path}.`, {
    model: [...steps, answer(driver)],
    permission: "allow",
  });
}

export const capability = [
  defineScenario({
    id: "capability/none",
    summary: "A client that offers nothing asks for a plan and a file",
    adaptsToModel: true,
    async run(driver) {
      await planAndWrite(driver, await driver.open({ capabilities: {} }));
    },
  }),
  defineScenario({
    id: "capability/optional",
    summary:
      "The same, from a client that offers plans, notices, compaction, boolean options and terminal login; then a load if a notice came, and /compact if there is one",
    adaptsToModel: true,
    async run(driver) {
      const session = { notices: {}, compaction: {}, configOptions: { boolean: {} } };
      const opened = await driver.open({ capabilities: { plan: {}, session, auth: { terminal: true } } });
      const { stopReason, updates } = await planAndWrite(driver, opened);
      if (stopReason !== "end_turn") return;
      const { agent, id } = opened;
      if (updates.some(({ sessionUpdate }) => sessionUpdate === "notice") && agent.supports("loadSession")) {
        await agent.restore("session/load", id);
        await agent.quiet(SETTLING_MS);
      }
      if (!opened.commands.includes(COMPACT_COMMAND)) return;
      await opened.prompt(`/${COMPACT_COMMAND}`, { giveUpAfterMs: COMPACTION_MS });
      await agent.quiet(SETTLING_MS);
    },
  }),
];
