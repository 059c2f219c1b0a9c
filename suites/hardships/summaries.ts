import { COMPACT_COMMAND, type Connection, type Driver, type ModelStep, type Session } from "../../src/scripting.js";
import { chat, marked } from "../turns.js";
import { reading } from "../work.js";
import { hardship, IN_THE_END_MS, playTrials, STORING_MS, type Trial } from "./hardship.js";

const TOO_LONG: ModelStep[] = [{ fail: "context-overflow" }, { say: "It fits." }];

/** Two turns, of which the first has one of each kind of thing to remember. Gives the mark of its prompt too. */
async function withHistory(driver: Driver, agent: Connection): Promise<[Session, mark: string]> {
  const session = await agent.newSession();
  const mark = driver.plant("a prompt");
  const file = driver.file(`${driver.plant("a call")}.txt`, `${driver.plant("its result")}\n`);
  const reply = { think: `Well. (${driver.plant("reasoning")})`, say: `Done. (${driver.plant("an answer")})` };
  await session.prompt(`Read it. (${mark})`, { model: [...reading(driver, file), reply], permission: "allow" });
  await chat(driver, session);
  // A request for a title is over by then.
  await agent.quiet(STORING_MS);
  return [session, mark];
}

/** What the agent leaves out of its request for a summary is lost for good. */
const summarised: Trial = async (driver, agent) => {
  const [session] = await withHistory(driver, agent);
  await session.prompt(marked(driver, "Go on."), { model: TOO_LONG, giveUpAfterMs: IN_THE_END_MS });
};

const summaryThat =
  (modelAside: ModelStep): Trial =>
  async (driver, agent, probe) => {
    const [session, mark] = await withHistory(driver, agent);
    const [prompt, model] = session.commands.includes(COMPACT_COMMAND)
      ? [`/${COMPACT_COMMAND}`, modelAside]
      : [marked(driver, "Go on."), TOO_LONG];
    await session.prompt(prompt, { model, modelAside, giveUpAfterMs: IN_THE_END_MS });
    const next = session.start(marked(driver, "And now?"), { modelShouldSee: mark, giveUpAfterMs: IN_THE_END_MS });
    await next.finish();
    const { sawExpected } = next.lastRequest ?? {};
    if (sawExpected !== undefined) driver.saw(probe, `the history ${sawExpected ? "keeps" : "lacks"} the first prompt`);
  };

export const summaryHardships = hardship({
  id: "session/summaries",
  summary: `Says at the third prompt that the context is full; then fails the request for a summary, and cuts one short, there or for /${COMPACT_COMMAND}`,
  run: (driver) =>
    playTrials(driver, {
      "a summary": summarised,
      "after a summary that failed": summaryThat({ fail: 400 }),
      "after one that hit the token limit": summaryThat({ say: "So far, the user", end: "max-tokens" }),
    }),
});
