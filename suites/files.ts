import { join } from "node:path";
import {
  AWKWARD_LINE,
  AWKWARD_LINES,
  builtInScenario,
  type Driver,
  defineScenario,
  type ModelStep,
  type Session,
} from "../src/scripting.js";
import { answer, marked } from "./turns.js";
import { modes } from "./variations.js";
import { reading } from "./work.js";

/** All its lines end alike, since a tool may fail to find old text in which they do not. */
const notes = (driver: Driver, name: string, lineEnd = "\n"): string =>
  driver.file(name, `${marked(driver, "Notes")}\nThe price is open.\n${AWKWARD_LINES}\n`.replace(/\r?\n/g, lineEnd));

const change = (driver: Driver, session: Session, steps: ModelStep[], ...watch: string[]): Promise<unknown> =>
  session.prompt(marked(driver, "Bring the notes up to date."), {
    model: [...steps, answer(driver)],
    watch,
    permission: "allow",
  });

export const files = [
  { ...builtInScenario("tool/write", "shared"), needsAsking: true },
  defineScenario({
    id: "tool/files",
    process: "shared",
    summary:
      "Behind a symbolic link: reads a file and edits it, writes over one, writes by a relative path, and writes where no file can be",
    throughLink: true,
    needsModel: true,
    needsAllow: true,
    needsTools: [["write", "edit"]],
    async run(driver) {
      const session = await driver.open();
      if (driver.hasTool("edit")) {
        const path = notes(driver, "edited.txt", "\r\n");
        await change(
          driver,
          session,
          [...reading(driver, path), { edit: { path, oldText: "The price is open.", newText: `${AWKWARD_LINE}.` } }],
          path,
        );
      }
      if (!driver.hasTool("write")) return;
      const content = `${AWKWARD_LINES}\n\tNothing else.\n`;
      const path = notes(driver, "replaced.txt");
      await change(driver, session, [...reading(driver, path), { write: { path, content } }], path);

      const name = `${driver.mark()}.txt`;
      const [relative, insideFile] = [notes(driver, name), join(path, "impossible.txt")];
      try {
        await change(
          driver,
          session,
          [...reading(driver, relative), { write: { path: name, content } }, { write: { path: insideFile, content } }],
          relative,
          insideFile,
        );
      } finally {
        driver.removeStray(name);
      }
    },
  }),
  modes,
];
