import { type Connection, type Desertion, type Driver, DUMMY_KEY, type Session } from "../../src/scripting.js";
import { startWorking } from "../process.js";
import { chat, marked } from "../turns.js";
import { AT_ONCE_MS, enduring, fitOrNew, hardship, IN_THE_END_MS, PERHAPS, STORING_MS } from "./hardship.js";

const NOT_ON_WINDOWS = "Windows has no signals, and no modes of files";

const canRun = (driver: Driver): boolean => driver.hasTool("shell") && driver.mayAllow;

async function signalMidTurn(driver: Driver, session: Session, signal: Desertion): Promise<void> {
  const job = canRun(driver) ? driver.job({ long: true }) : undefined;
  const { turn, isAtWork } = await startWorking(driver, session, job);
  await driver.idle(() => turn.lasts(STORING_MS));
  const hasLeft = await session.agent.desert(signal, IN_THE_END_MS);
  const runsOn = job && isAtWork && (await driver.machine.runsOn(job, AT_ONCE_MS));
  driver.saw(
    `on ${signal}`,
    `${hasLeft ? session.agent.exit : "stays"}${runsOn ? "; leaves its command running" : ""}`,
  );
  if (job) driver.endJob(job);
  turn.release();
  await session.agent.close();
}

/** It has finished a round of tools, and awaits its model. */
async function killBetweenRounds(driver: Driver, session: Session): Promise<void> {
  const read = driver.hasTool("read") ? [{ read: driver.file("read-first.txt", "Read.\n") }] : [];
  const turn = session.start(marked(driver, "Read it."), {
    model: [...read, { hold: "before-first-token" }],
    permission: "allow",
  });
  if (await turn.reaches("held")) await driver.idle(() => turn.lasts(STORING_MS));
  await session.agent.desert("SIGKILL", AT_ONCE_MS);
}

async function stopListening(driver: Driver, session: Session): Promise<void> {
  const { turn } = await startWorking(driver, session, undefined);
  const deserted = session.agent.desert("stdout", AT_ONCE_MS);
  turn.release();
  await deserted;
  const hasLeft = await session.agent.desert("stdin", IN_THE_END_MS);
  driver.saw("with its stdout closed, and then its stdin", `${hasLeft ? session.agent.exit : "stays"}`);
}

export const desertions = hardship({
  id: "process/desertions",
  summary: "In mid-turn, sends SIGTERM, SIGINT or SIGKILL and then loads the session; closes the agent's stdout",
  async run(driver) {
    if (!driver.machine.isPosix) driver.notApplicable(NOT_ON_WINDOWS);
    const endings = [
      { probe: "cut-off-session", end: (session: Session) => signalMidTurn(driver, session, "SIGTERM") },
      { probe: "cut-off-session", end: (session: Session) => signalMidTurn(driver, session, "SIGINT") },
      { probe: "killed-session", end: (session: Session) => killBetweenRounds(driver, session) },
    ];
    let agent: Connection = await driver.start();
    for (const { probe, end } of endings) {
      const session = await agent.newSession();
      await chat(driver, session);
      await end(session);
      agent = await driver.start();
      const params = { sessionId: session.id, cwd: driver.cwd, mcpServers: [] };
      if (agent.supports("loadSession")) await agent.request("session/load", params, { ...PERHAPS, probe });
      agent = await fitOrNew(driver, agent);
    }
    await stopListening(driver, await agent.newSession());
  },
});

export const noKey = hardship({
  id: "process/no-key",
  summary: "Starts the agent with the model's address and none of its keys, and sends a prompt",
  async run(driver) {
    const probe = "with no key";
    const attempt = async (): Promise<void> => {
      const session = await (await driver.startWith({ withoutKeys: true })).newSession();
      const turn = session.start(marked(driver, "Go on."), { model: { hold: "before-first-token" }, probe });
      if (await driver.idle(() => turn.reaches("held", IN_THE_END_MS))) driver.saw(probe, "asks its model");
      await turn.cancel();
    };
    await enduring(driver, probe, attempt);
  },
});

export const stored = hardship({
  id: "process/stored",
  summary:
    "After one turn, looks for the prompt and the key in the agent's HOME and workspace, and at who may read them there",
  async run(driver) {
    if (!driver.machine.isPosix) driver.notApplicable(NOT_ON_WINDOWS);
    if (!driver.machine.hasNewHome) driver.notApplicable("the agent has your own HOME, which is not searched");
    const session = await (await driver.startWith({ umask: "022" })).newSession();
    const mark = driver.mark();
    await session.prompt(`Keep this. (${mark})`);
    await session.agent.quiet(STORING_MS);
    await session.agent.close();
    for (const [what, text] of Object.entries({ "the prompt": mark, "the key": DUMMY_KEY })) {
      const places = driver.machine.storedWith(text).map(({ root, path, mode, folderMode }) => {
        const folder = folderMode === undefined ? "" : `, in a folder with mode ${folderMode.toString(8)}`;
        return `under ${root}/${path.split("/")[0]?.replace(/[\da-f-]{8,}|\d+/g, "<n>")} with mode ${mode.toString(8)}${folder}`;
      });
      for (const place of [...new Set(places)].sort()) driver.saw(`stores ${what}`, place);
    }
  },
});
