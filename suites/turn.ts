import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { defineScenario } from "../src/scripting.js";
import { SQUARE_PNG, silentWav } from "./media.js";
import { AFTER_TOOL, CHUNK_WAIT_MS } from "./turns.js";

const LATE_OUTPUT_MS = 500;
/** Several pieces long, with whole lines among them, and unlike any prompt, which an agent may echo. */
const PAUSED =
  "Zebras graze at dawn.\n\nThey move on by noon, in a line.\n\nAt dusk they rest by the water, and so this ends.";

export const turn = [
  defineScenario({
    id: "turn/text",
    summary: "One plain prompt",
    async run(driver) {
      const session = await driver.open();
      await session.prompt(driver.prompts.text);
      await session.agent.quiet(LATE_OUTPUT_MS);
    },
  }),
  defineScenario({
    id: "turn/several",
    process: "shared",
    summary: "Three prompts in one session, each sent straight after the last response; one carries _meta",
    async run(driver) {
      const session = await driver.open();
      await session.prompt(driver.prompts.text);
      await session.prompt(driver.prompts.text, { model: { say: "A second answer." } });
      await session.prompt(driver.prompts.text, {
        model: { say: "And a third." },

        meta: { "acp-check/trace": "1" },
      });
    },
  }),
  defineScenario({
    id: "turn/content",
    process: "shared",
    summary: "A resource link, then an image, audio and an embedded file where advertised",
    async run(driver) {
      const session = await driver.open();
      const text: ContentBlock = { type: "text", text: driver.prompts.text };
      // The name is in the file too, since an agent may pass on either.
      const name = "linked-notes-7f3a";
      const uri = pathToFileURL(driver.file(`${name}.txt`, `These are the ${name}.\n`)).href;
      await session.prompt([text]);
      await session.prompt([text, { type: "resource_link", uri, name: `${name}.txt` }], {
        modelShouldSee: name,
      });
      const optional: Record<string, ContentBlock> = {
        embeddedContext: { type: "resource", resource: { uri, mimeType: "text/plain", text: "Some notes.\n" } },
        image: { type: "image", mimeType: "image/png", data: SQUARE_PNG },
        audio: { type: "audio", mimeType: "audio/wav", data: silentWav() },
      };
      for (const [capability, block] of Object.entries(optional)) {
        if (session.agent.supports(`promptCapabilities.${capability}`)) await session.prompt([text, block]);
      }
    },
  }),
  defineScenario({
    id: "turn/streaming",
    process: "shared",
    summary: "The model pauses in mid-sentence, splits characters across packets, and makes a plan",
    needsModel: true,
    async run(driver) {
      const session = await driver.open();
      const paused = session.start(driver.prompts.long, { model: { say: PAUSED, hold: "before-last-token" } });
      if (await paused.reaches("held")) await paused.shows(PAUSED.slice(0, 3), CHUNK_WAIT_MS);
      paused.release();
      await paused.finish();
      await session.prompt(driver.prompts.text, {
        model: { say: "Grüße aus Köln, 你好 and a wave 👋 to end on.", splitCharacters: true },
      });
      if (!driver.hasTool("plan")) return;
      await session.prompt("Make a plan of two steps.", {
        model: [{ plan: ["Look", "Report"] }, AFTER_TOOL],
        permission: "allow",
      });
    },
  }),
];
