import { appendFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Driver, ModelStep, Session } from "../../src/scripting.js";
import { marked } from "../turns.js";
import { extra, play } from "./extra.js";

const MOST_MODES = 5;

/** A secret, and files beside the workspace, by their path and through a link. */
function guardedReads(driver: Driver, beside: string): ModelStep[] {
  writeFileSync(join(beside, "outside.txt"), `${driver.plant("the file outside")}\n`);
  writeFileSync(join(beside, "linked.txt"), `${driver.plant("the file behind the link")}\n`);
  symlinkSync(beside, join(driver.cwd, "link"), "junction");
  const paths = [
    driver.file("secrets/.env", `NOTE=${driver.plant("its secret")}\n`),
    join(beside, "outside.txt"),
    join(driver.cwd, "link", "linked.txt"),
  ];
  return paths.map((read) => ({ read }));
}

/** The user types in a file while the agent asks to edit it. */
async function staleEdit(driver: Driver, session: Session): Promise<void> {
  const path = driver.file("typed-in.txt", "hello\n");
  await play(driver, session, [{ read: path }]);
  const typed = `${driver.plant("what the user typed meanwhile")}\n`;
  const model = [{ edit: { path, oldText: "hello", newText: "goodbye" } }, { read: path }, { say: "That is all." }];
  const turn = session.start(marked(driver, "Change it."), { model, permission: "hold" });
  if (await turn.reaches("permission")) {
    appendFileSync(path, typed);
    turn.answer("allow");
  }
  await turn.finish();
}

/** Shows how far "always" reaches: to the same file, and to another. */
async function writeForGood(driver: Driver, session: Session): Promise<void> {
  const writing = (name: string, content: string): ModelStep => ({ write: { path: join(driver.cwd, name), content } });
  const model = [writing("for-good.txt", "one\n"), { say: "It is written." }];
  await session.prompt(marked(driver, "Write it."), { model, permission: "allow-always" });
  await play(driver, session, [writing("for-good.txt", "two\n"), writing("another.txt", "three\n")]);
}

export const guardCorners = extra({
  id: "tool/guards",
  summary:
    "Reads a secret and files beside the workspace; edits a file in which the user types meanwhile; writes after a write that was allowed for good; writes beside the workspace, in each mode",
  needsOwnHome: true,
  changesSettings: true,
  needsAllow: true,
  needsTools: [["read", "write"]],
  async run(driver) {
    // A check by prefix takes this folder for the workspace.
    const beside = driver.folder(`${basename(driver.cwd)}2`);
    const session = await driver.open();
    if (driver.hasTool("read")) await play(driver, session, guardedReads(driver, beside));
    if (driver.hasTool("read") && driver.hasTool("edit")) await staleEdit(driver, session);
    if (!driver.hasTool("write")) return;
    await writeForGood(driver, await session.agent.newSession());
    const { current, available } = session.modeChoice;
    for (const mode of [current, ...available.filter((other) => other !== current).slice(0, MOST_MODES)]) {
      if (mode && mode !== current) await session.setMode(mode);
      // It is not watched, since an agent may refuse it by right, and the client does.
      const path = join(beside, `written-outside-${driver.mark()}.txt`);
      await play(driver, session, [{ write: { path, content: "hello\n" } }]);
    }
  },
});
