import type { ContentBlock } from "@agentclientprotocol/sdk";
import { COMPACT_COMMAND, type Driver } from "../../src/scripting.js";
import { SQUARE_PNG } from "../media.js";
import { marked } from "../turns.js";
import { AT_ONCE_MS, hardship, IN_THE_END_MS, playTrials, type Trial } from "./hardship.js";

const text = (text: string): ContentBlock => ({ type: "text", text });

/** As a session's first, when there is no history and no title yet. */
const first =
  (prompt: (driver: Driver) => object[]): Trial =>
  async (driver, agent, probe) =>
    (await agent.newSession()).prompt(prompt(driver) as ContentBlock[], { probe, giveUpAfterMs: IN_THE_END_MS });

const beside = (block: (mark: string) => object): Trial =>
  first((driver) => [text(marked(driver, "Look at this.")), block(driver.mark())]);

const compactsNothing: Trial = async (driver, agent, probe) => {
  const session = await agent.newSession();
  await driver.idle(() => agent.until(() => session.commands.length > 0, AT_ONCE_MS));
  if (session.commands.includes(COMPACT_COMMAND))
    await session.prompt(`/${COMPACT_COMMAND}`, { probe, giveUpAfterMs: IN_THE_END_MS });
};

export const promptHardships = hardship({
  id: "turn/hardships",
  summary: `First prompts that are empty, blank, only an image or /${COMPACT_COMMAND}, or that hold a block of an unknown type or a PDF as text`,
  run: (driver) =>
    playTrials(driver, {
      "with no block": first(() => []),
      "that is blank": first(() => [text(" ")]),
      "and no text": first(() => [{ type: "image", mimeType: "image/png", data: SQUARE_PNG }]),
      "of an unknown type": beside(() => ({ type: "_acp-check" })),
      "that is a PDF's text": beside((text) => ({
        type: "resource",
        resource: { uri: "acp-check://paper", mimeType: "application/pdf", text },
      })),
      "as the first prompt": compactsNothing,
    }),
});
