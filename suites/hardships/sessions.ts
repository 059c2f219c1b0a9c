import type { Connection, Driver, Session } from "../../src/scripting.js";
import { startWorking } from "../process.js";
import { chat } from "../turns.js";
import { AT_ONCE_MS, hardship, PERHAPS, playTrials, STORING_MS, type Trial } from "./hardship.js";

/** Nothing where the agent has no list. */
async function listed(driver: Driver, agent: Connection, { id }: Session): Promise<string | undefined> {
  if (!agent.supports("sessionCapabilities.list")) return undefined;
  const { result } = await agent.request("session/list", { cwd: driver.cwd }, PERHAPS);
  const isThere = [result?.sessions].flat().some((entry) => Object(entry).sessionId === id);
  return result ? `is ${isThere ? "" : "not "}listed` : "cannot be listed";
}

/** An agent that does not wait for the turn to end may store the session again, or lose that turn. */
const inMidTurn =
  (verb: "close" | "delete"): Trial =>
  async (driver, agent, probe) => {
    if (!agent.supports(`sessionCapabilities.${verb}`)) return;
    const session = await agent.newSession();
    await chat(driver, session);
    const { turn } = await startWorking(driver, session, undefined);
    await session.request(`session/${verb}`, {}, PERHAPS);
    const goesOn = await driver.idle(() => turn.lasts(AT_ONCE_MS));
    turn.release();
    await driver.idle(() => turn.lasts(AT_ONCE_MS));
    await agent.quiet(STORING_MS);
    const facts = [goesOn ? "its turn goes on" : "its turn ends", await listed(driver, agent, session)];
    driver.saw(probe, facts.filter(Boolean).join("; "));
    const params = { cwd: driver.cwd, mcpServers: [] };
    if (agent.supports("loadSession"))
      await session.request("session/load", params, { ...PERHAPS, probe: "cut-off-session" });
  };

const damaged: Trial = async (driver, first, probe) => {
  if (!first.supports("loadSession")) return;
  const [whole, broken, mark] = [await first.newSession(), await first.newSession(), driver.mark()];
  await chat(driver, whole);
  await broken.prompt(`Keep this. (${mark})`);
  await first.quiet(STORING_MS);
  await first.close();
  if (!driver.machine.hasNewHome || !driver.machine.cutShort(mark, broken.id)) return;
  const agent = await driver.start();
  const other = await listed(driver, agent, whole);
  if (other) driver.saw(probe, `another session ${other}`);
  await agent.request("session/load", { sessionId: broken.id, cwd: driver.cwd, mcpServers: [] }, { ...PERHAPS, probe });
};

export const sessionHardships = hardship({
  id: "session/hardships",
  summary:
    "Closes a session in mid-turn, and deletes another; cuts the stored file of a third short; lists and loads each",
  features: ["loadSession", "sessionCapabilities.close", "sessionCapabilities.delete"],
  run: (driver) =>
    playTrials(driver, {
      "closed in mid-turn": inMidTurn("close"),
      "deleted in mid-turn": inMidTurn("delete"),
      "with a damaged file": damaged,
    }),
});
