import type { ContentBlock } from "@agentclientprotocol/sdk";
import { type Driver, defineScenario, type PromptOptions } from "../src/scripting.js";
import { answer, marked } from "./turns.js";
import { reading } from "./work.js";

/** So little text that no agent has a reason to forget any of it. */
const SHORT_TURNS = 7;
/** Together more than agents keep word for word when they summarise, which is up to 20,000 tokens. */
const LONG_TURNS = 3;
const LONG_CHARACTERS = 44_000;
/** The tokens that are left at the end: enough to ask for a summary of all before the prompt that does not fit. */
const ROOM = 4000;
const OVERFLOWING_CHARACTERS = 20_000;
/** The turns, from 0, with a round of tools, which a careless cut through the history would part. */
const WITH_TOOLS = [1, SHORT_TURNS + 1];
const RETRIES_MS = 10_000;

/** Every word has a digit, so none is taken for one of the agent's own instructions. */
function log(turn: number, characters: number): ContentBlock {
  const line = (index: number): string => `entry-${turn}-${1000 + index} status-200 took-${10 + (index % 90)}ms\n`;
  const text = Array.from({ length: characters / line(0).length }, (_, index) => line(index)).join("");
  return { type: "text", text: text.trimEnd() };
}

function optionsFor(driver: Driver, turn: number): PromptOptions {
  const rounds = WITH_TOOLS.includes(turn) ? reading(driver, driver.file(`notes-${turn}.txt`, "Some notes.\n")) : [];
  return {
    model: [...rounds, answer(driver)],
    permission: rounds.length > 0 && driver.mayAllow ? "allow" : "reject",
    answersAtOnce: true,
    retriesForMs: RETRIES_MS,
  };
}

export const longSession = defineScenario({
  id: "session/long",
  process: "shared",
  summary: "Short turns, then long ones until the model's context is full, and one more after that",
  needsModel: true,
  async run(driver) {
    const session = await driver.open();
    let turns = 0;
    const prompt = (characters: number, contextRoom?: number): ReturnType<typeof session.prompt> => {
      const words: ContentBlock = { type: "text", text: marked(driver, driver.prompts.text) };
      const blocks = characters > 0 ? [words, log(turns, characters)] : [words];
      return session.prompt(blocks, { ...optionsFor(driver, turns++), contextRoom });
    };
    while (turns < SHORT_TURNS + LONG_TURNS) {
      const { stopReason } = await prompt(turns < SHORT_TURNS ? 0 : LONG_CHARACTERS);
      if (stopReason !== "end_turn")
        driver.skip(`turn ${turns} did not end well, so the model's context was not filled`);
      await session.agent.weighAfter("turn");
    }
    const { durationMs } = await prompt(OVERFLOWING_CHARACTERS, ROOM);
    if (durationMs < RETRIES_MS) await prompt(0);
  },
});
