import { join } from "node:path";
import { type Driver, defineScenario, type Session } from "../src/scripting.js";
import { answer } from "./turns.js";

/** A turn that invites a plan and a file write, which is what agents use the client's capabilities for. */
async function planAndWrite(driver: Driver, session: Session): Promise<void> {
  const path = join(driver.cwd, "greeting.txt");
  const steps = [
    ...(driver.hasTool("plan") ? [{ plan: ["Write the file"] }] : []),
    ...(driver.hasTool("write") || !driver.usesModel ? [{ write: { path, content: "hello\n" } }] : []),
  ];
  await session.prompt(`Make a plan, then write the word hello to ${path}.`, {
    model: [...steps, answer(driver)],
    permission: "allow",
  });
}

export const capability = [
  defineScenario({
    id: "capability/none",
    summary: "A client that offers nothing asks for a plan and a file",
    async run(driver) {
      await driver.learnModelUse();
      await planAndWrite(driver, await driver.open({ capabilities: {} }));
    },
  }),
  defineScenario({
    id: "capability/optional",
    summary: "The same, from a client that offers plans, notices, compaction, boolean options and terminal login",
    async run(driver) {
      await driver.learnModelUse();
      const session = { notices: {}, compaction: {}, configOptions: { boolean: {} } };
      await planAndWrite(driver, await driver.open({ capabilities: { plan: {}, session, auth: { terminal: true } } }));
    },
  }),
];
