import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import {
  builtInScenario,
  CHUNK_WAIT_MS,
  type Driver,
  defineScenario,
  HARMLESS_COMMANDS,
  longText,
  type ModelStep,
} from "../src/scripting.js";
import { greyJpeg, onePagePdf, SQUARE_PNG, silentWav } from "./media.js";
import { answer, awkward, chat, marked, thought } from "./turns.js";

/** Several pieces long, with whole lines among them, and unlike any prompt, which an agent may echo. */
const PAUSED =
  "Zebras graze at dawn.\n\nThey move on by noon, in a line.\n\nAt dusk they rest by the water, and so this ends.";

const PLAN_STATES: ModelStep[] = (
  [
    ["pending", "pending"],
    ["in_progress", "pending"],
    ["completed", "in_progress"],
    ["completed", "completed"],
  ] as const
).map(([first, second]) => ({
  plan: [
    { text: "Look around", status: first },
    { text: "Report back", status: second },
  ],
}));

const uriOf = (path: string): string => pathToFileURL(path).href;

/** The mark is in the file's name and in its text, since an agent may pass on either. */
function link(driver: Driver): ContentBlock {
  const mark = driver.mark();
  return { type: "resource_link", uri: uriOf(driver.file(`${mark}.txt`, `These are ${mark}.\n`)), name: `${mark}.txt` };
}

/** Lines 731 to 733 of a file, as an editor sends them. Nothing else in a request has such numbers. */
function selection(driver: Driver): ContentBlock {
  const text = `${marked(driver, "if (isOpen) {")}\n\tclose();\n}`;
  const uri = uriOf(driver.file(join(driver.mark(), "door.ts"), `${"\n".repeat(730)}${text}\n`));
  return { type: "resource", resource: { uri: `${uri}#L731:733`, text } };
}

/** By capability, the attachments of one prompt after another. */
function optionalContent(driver: Driver): Record<string, ContentBlock[][]> {
  const image = { type: "image", mimeType: "image/png", data: SQUARE_PNG } as const;
  // As from an editor with unsaved changes, and from a clipboard: the address leads to other text, or to nothing.
  const unsaved = uriOf(driver.file(join(driver.mark(), "notes.txt"), "Old notes.\n"));
  const pasted = uriOf(join(driver.cwd, driver.mark(), "pasted.png"));
  const photo = { type: "image", mimeType: "image/jpeg", data: greyJpeg() } as const;
  const notes: ContentBlock = {
    type: "resource",
    resource: { uri: unsaved, mimeType: "text/plain", text: awkward(driver, "Some notes.") },
  };
  const report = uriOf(join(driver.cwd, driver.mark(), "report.pdf"));
  const pdf: ContentBlock = {
    type: "resource",
    resource: { uri: report, mimeType: "application/pdf", blob: onePagePdf(driver.mark()) },
  };
  return {
    embeddedContext: driver.servesModel ? [[notes, selection(driver)], [pdf]] : [[notes]],
    image: driver.servesModel ? [[image], [{ ...image, uri: pasted }, photo]] : [[image]],
    audio: [[{ type: "audio", mimeType: "audio/wav", data: silentWav() }]],
  };
}

export const turn = [
  { ...builtInScenario("turn/text"), inSnapshot: "portrait" as const },
  builtInScenario("turn/several", "shared"),
  defineScenario({
    id: "turn/content",
    process: "shared",
    summary: "Two resource links, then an embedded file, a selection, a PDF, images and audio where advertised",
    async run(driver) {
      const session = await driver.open();
      const text = (words: string): ContentBlock => ({ type: "text", text: marked(driver, words) });
      const attach = (blocks: ContentBlock[]): Promise<unknown> =>
        session.prompt([text(driver.prompts.text), ...blocks, text(" Thank you.")], { model: answer(driver) });
      await chat(driver, session);
      await attach([link(driver), link(driver)]);
      for (const [capability, prompts] of Object.entries(optionalContent(driver))) {
        for (const blocks of session.agent.supports(`promptCapabilities.${capability}`) ? prompts : [])
          await attach(blocks);
      }
    },
  }),
  defineScenario({
    id: "turn/streaming",
    process: "shared",
    summary:
      "The model pauses in mid-sentence, splits characters across packets, works through a plan and sends fillers; then 50 kB each way",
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
      // A search may turn one up.
      if (driver.hasTool("plan") || driver.hasTool("search"))
        await session.prompt("Make a plan of two steps, and follow it.", {
          model: [...PLAN_STATES, answer(driver)],
          permission: "allow",
        });
      await session.prompt(marked(driver, driver.prompts.text), {
        model: { say: "Quiet streams run deep and this one runs to its end", fillers: true },
      });
      await session.prompt(`${marked(driver, "Sort this list.")}\n${longText()}`, {
        model: { ...thought(driver), say: `${marked(driver, "Here it is.")}\n${longText().toUpperCase()}` },
      });
    },
  }),
  builtInScenario("turn/overlap", "shared"),
  defineScenario({
    id: "turn/commands",
    process: "shared",
    summary: "Each advertised slash command that is harmless",
    async run(driver) {
      const session = await driver.open();
      await chat(driver, session);
      const harmless = session.commands.filter((name) =>
        [...HARMLESS_COMMANDS, ...driver.slashCommands].includes(name),
      );
      if (harmless.length === 0)
        driver.notApplicable(
          'the agent advertises no slash command that is known to be harmless; "slashCommands" can name one',
        );
      for (const name of new Set(harmless)) await session.prompt(`/${name}`);
      await chat(driver, session);
    },
  }),
];
