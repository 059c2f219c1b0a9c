import { join } from "node:path";
import { defineScenario, type ModelStep } from "../src/scripting.js";
import { answer, marked } from "./turns.js";

/** `$&` means something to JavaScript's `replace`, and `\1` to Python's `sub`. */
const AWKWARD_TEXT = 'It costs $& or \\1, in "Köln".';

export const files = [
  defineScenario({
    id: "tool/write",
    process: "shared",
    summary: "A new file, rejected; then another, allowed",
    needsModel: true,
    async run(driver) {
      driver.needTool("write");
      const session = await driver.open();
      for (const permission of ["reject", "allow"] as const) {
        const path = join(driver.cwd, `${permission}.txt`);
        await session.prompt(marked(driver, `Write hello to ${path}.`), {
          model: [{ write: { path, content: "hello\n" } }, answer(driver)],
          watch: [path],
          permission,
        });
      }
    },
  }),
  defineScenario({
    id: "tool/files",
    process: "shared",
    summary: "Reads a file and edits it, writes over one, writes by a relative path, and writes where no file can be",
    needsModel: true,
    async run(driver) {
      driver.needAllow();
      if (!driver.hasTool("edit")) driver.needTool("write");
      const session = await driver.open();
      const fileNamed = (name: string): string =>
        driver.file(name, `${marked(driver, "Notes")}\nThe price is open.\nThat is all.\n`);
      // Many agents change only a file that their model has read.
      const reading = (read: string): ModelStep[] => (driver.hasTool("read") ? [{ read }] : []);
      const change = (steps: ModelStep[], ...watch: string[]): Promise<unknown> =>
        session.prompt(marked(driver, "Bring the notes up to date."), {
          model: [...steps, answer(driver)],
          watch,
          permission: "allow",
        });

      if (driver.hasTool("edit")) {
        const path = fileNamed("edited.txt");
        await change(
          [...reading(path), { edit: { path, oldText: "The price is open.", newText: AWKWARD_TEXT } }],
          path,
        );
      }
      if (!driver.hasTool("write")) return;
      const content = `${AWKWARD_TEXT}\n\tNothing else.\n`;
      const path = fileNamed("replaced.txt");
      await change([...reading(path), { write: { path, content } }], path);

      const name = `${driver.mark()}.txt`;
      const [relative, insideFile] = [fileNamed(name), join(path, "impossible.txt")];
      try {
        await change(
          [...reading(relative), { write: { path: name, content } }, { write: { path: insideFile, content } }],
          relative,
          insideFile,
        );
      } finally {
        driver.removeStray(name);
      }
    },
  }),
];
