import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import {
  type Driver,
  defineScenario,
  hasHabit,
  type Mentioned,
  type RunningTurn,
  type Session,
} from "../../src/scripting.js";
import { SQUARE_PNG } from "../media.js";
import { answer, chat, HELD, isMidStream, marked, startCommand, TOO_QUICK } from "../turns.js";
import { askForWork, WORK_TOOLS } from "../work.js";

const RUN = "Run the long checks now.";

/** The stopped prompt has no mark, since a client that repeats it would seem to be an agent that does. */
async function stopThenPrompt(driver: Driver, session: Session, stopped: RunningTurn, words: string): Promise<void> {
  const texts = [
    ...(driver.profile.habits.includes("repeats-stopped") ? [words] : []),
    marked(driver, driver.prompts.text),
  ];
  const turns = await session.agent.inOneWrite(async () => [
    stopped.cancel({ labels: { crowded: true } }),
    session.prompt(
      texts.map((text) => ({ type: "text", text })),
      { model: answer(driver) },
    ),
  ]);
  await Promise.all(turns);
}

function attachments(driver: Driver, { agent }: Session): Mentioned {
  const located = (name: string, text: string): { path: string; name: string; uri: string } => {
    const path = driver.file(name, text);
    return { path, name, uri: pathToFileURL(path).href };
  };
  return {
    words: (text) => marked(driver, text),
    file() {
      // A link shows it by its name, and a resource by its text.
      const mark = driver.mark();
      return {
        ...located(`${mark}.txt`, `These are ${mark}.\n`),
        text: `${marked(driver, "Unsaved")}\nThese are ${mark}.\n`,
      };
    },
    selection() {
      const text = `${marked(driver, "if (isOpen) {")}\n\tclose();\n}`;
      return { ...located(`${driver.mark()}.ts`, `${"\n".repeat(730)}${text}\n`), text, from: 731, to: 733 };
    },
    folder() {
      const name = driver.mark();
      driver.file(join(name, "inside.txt"), "Inside.\n");
      return { name, uri: pathToFileURL(join(driver.cwd, name)).href };
    },
    image: { type: "image", mimeType: "image/png", data: SQUARE_PNG },
    imageFile() {
      const path = join(driver.cwd, "picture.png");
      writeFileSync(path, SQUARE_PNG, "base64");
      return pathToFileURL(path).href;
    },
    takesResources: agent.supports("promptCapabilities.embeddedContext"),
  };
}

export const prompting = [
  defineScenario({
    id: "client/stop-then-prompt",
    process: "shared",
    summary: "A prompt in the same write as a cancel: in mid-stream, and during a command; then a plain one",
    isFor: hasHabit("prompt-behind-stop"),
    adaptsToModel: true,
    cost: { prompts: 3 },
    async run(driver) {
      const session = await driver.open();
      const streaming = session.start(driver.prompts.long, { model: HELD });
      if (!(await isMidStream(driver, streaming))) {
        await streaming.finish();
        driver.skip(TOO_QUICK);
      }
      await stopThenPrompt(driver, session, streaming, driver.prompts.long);
      const running = driver.hasTool("shell") && driver.mayAllow && (await startCommand(driver, session, RUN));
      if (running) await stopThenPrompt(driver, session, running, RUN);
      await chat(driver, session);
    },
  }),
  defineScenario({
    id: "client/mentions",
    process: "shared",
    summary: "Files, selections, folders and images, in the blocks that the client makes of them",
    isFor: ({ mentions }) => mentions !== undefined,
    cost: { prompts: 4 },
    async run(driver) {
      const session = await driver.open();
      const isTaken = ({ type }: ContentBlock): boolean =>
        type !== "image" || session.agent.supports("promptCapabilities.image");
      await chat(driver, session);
      for (const blocks of driver.profile.mentions?.(attachments(driver, session)) ?? [])
        if (blocks.every(isTaken)) await session.prompt(blocks, { model: answer(driver) });
    },
  }),
  defineScenario({
    id: "client/dismiss",
    process: "shared",
    summary: "A permission request is answered as cancelled, with no session/cancel; then a plain prompt",
    isFor: hasHabit("dismisses-permission"),
    needsAsking: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const session = await driver.open();
      const { permissionRequests } = await session.prompt(...askForWork(driver, { permission: "cancelled" }));
      if (permissionRequests.length === 0) driver.skip("the agent never asked permission");
      await chat(driver, session);
    },
  }),
];
