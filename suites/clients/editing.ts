import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineScenario, hasHabit } from "../../src/scripting.js";
import { play } from "../corners/extra.js";
import { marked } from "../turns.js";
import { reading } from "../work.js";

export const editing = [
  defineScenario({
    id: "client/editor",
    process: "shared",
    summary: "Reads and edits a file with unsaved edits, and writes one that the editor formats as it saves",
    isFor: hasHabit("unsaved-edits"),
    needsModel: true,
    needsAllow: true,
    needsTools: [["read", "write", "edit"]],
    async run(driver) {
      const session = await driver.open();
      const saved = `${marked(driver, "Notes")}\nThe price is open.\n`;
      const path = driver.file("unsaved.txt", saved);
      driver.unsaved("unsaved.txt", `${saved}${marked(driver, "Just typed")}\n`);
      const edits = driver.hasTool("edit") ? [{ edit: { path, oldText: "is open", newText: "is fixed" } }] : [];
      await play(driver, session, [...reading(driver, path), ...edits], [path]);
      const untidy = join(driver.cwd, "untidy.txt");
      // No line ends in spaces, which an agent may tidy away itself.
      const content = "One line.\nNo line break follows.";
      if (driver.hasTool("write")) await play(driver, session, [{ write: { path: untidy, content } }], [untidy]);
    },
  }),
  defineScenario({
    id: "client/outside-files",
    process: "shared",
    summary: "Reads a file outside the project",
    isFor: ({ files }) => files.keepsToProject === true,
    needsModel: true,
    needsAllow: true,
    needsTools: ["read"],
    async run(driver) {
      const path = join(driver.folder("plans"), "plan.md");
      writeFileSync(path, `${marked(driver, "The plan")}\n`);
      await play(driver, await driver.open(), [{ read: path }], [path]);
    },
  }),
];
