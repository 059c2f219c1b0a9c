import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Connection, Driver, Session } from "../../src/scripting.js";
import { listedIds } from "../corners/sessions.js";
import { startWorking } from "../process.js";
import { chat, marked } from "../turns.js";
import { AT_ONCE_MS, hardship, IN_THE_END_MS, PERHAPS, playTrials, STORING_MS, type Trial } from "./hardship.js";

/** Nothing where the agent has no list. */
async function listed(driver: Driver, agent: Connection, { id }: Session): Promise<string | undefined> {
  if (!agent.supports("sessionCapabilities.list")) return undefined;
  const { result } = await agent.request("session/list", { cwd: driver.cwd }, PERHAPS);
  return result ? `is ${listedIds(result).includes(id) ? "" : "not "}listed` : "cannot be listed";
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

/** A session with one turn, and a mark by which to find where that is stored. */
async function storedSession(driver: Driver, agent: Connection): Promise<[Session, mark: string]> {
  const [session, mark] = [await agent.newSession(), driver.mark()];
  await session.prompt(`Keep this. (${mark})`);
  await agent.quiet(STORING_MS);
  return [session, mark];
}

/** A folder in a file's place fails a write as a full disk does, for any user. */
const unwritable: Trial = async (driver, agent, probe) => {
  const [session, mark] = await storedSession(driver, agent);
  const files = driver.machine.filesOf(session.id, mark);
  if (files.length === 0 || !driver.machine.isPosix) return;
  for (const file of files) {
    rmSync(file);
    mkdirSync(file);
  }
  const say = "Here it is.";
  const { text } = await session.prompt(marked(driver, "Go on."), {
    model: { say },
    probe,
    giveUpAfterMs: IN_THE_END_MS,
  });
  await agent.quiet(STORING_MS);
  driver.saw(probe, agent.exit ?? (text.replace(say, "").trim() === "" ? "adds no word" : "says so"));
  for (const file of files) rmSync(file, { recursive: true, force: true });
};

/** As after a crash in mid-write. */
const damaged: Trial = async (driver, first, probe) => {
  if (!first.supports("loadSession")) return;
  const whole = await first.newSession();
  await chat(driver, whole);
  const [broken, mark] = await storedSession(driver, first);
  await first.close();
  const files = driver.machine.filesOf(broken.id, mark);
  if (files.length === 0) return;
  for (const file of files) writeFileSync(file, '{"cut');
  const agent = await driver.start();
  const other = await listed(driver, agent, whole);
  if (other) driver.saw(probe, `another session ${other}`);
  await agent.request("session/load", { sessionId: broken.id, cwd: driver.cwd, mcpServers: [] }, { ...PERHAPS, probe });
};

const inNoFolder: Trial = async (driver, agent, probe) => {
  const params = { cwd: join(driver.cwd, "no-such-folder"), mcpServers: [] };
  if ((await agent.request("session/new", params, { ...PERHAPS, probe })).result) driver.saw(probe, "opens");
};

export const sessionHardships = hardship({
  id: "session/hardships",
  summary:
    "Closes a session in mid-turn, and deletes another; cuts the stored file of a third short; lists and loads each; prompts a fourth, whose file cannot be written; opens one in a folder that is not there",
  features: ["loadSession", "sessionCapabilities.close", "sessionCapabilities.delete"],
  run: (driver) =>
    playTrials(driver, {
      "closed in mid-turn": inMidTurn("close"),
      "deleted in mid-turn": inMidTurn("delete"),
      "with a damaged file": damaged,
      "that cannot be stored": unwritable,
      "in a folder that is not there": inNoFolder,
    }),
});
