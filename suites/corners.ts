// Where no rule can say what is right, and each agent has an answer of its own. A snapshot holds that answer still.
import { join } from "node:path";
import { type Driver, defineScenario, type ModelStep } from "../src/scripting.js";
import { marked } from "./turns.js";
import { reading } from "./work.js";

/** More than the usual limits of 10 to 50, and few enough to take seconds. */
const ROUNDS = 55;
const LONG_FILE = Array.from({ length: 5000 }, (_, index) => `Line ${index + 1} of a file that is long.\n`).join("");

function reads(driver: Driver): ModelStep[] {
  const [empty, long] = [driver.file("empty.txt", ""), driver.file("long.txt", LONG_FILE)];
  const elsewhere = ["missing.txt", "../missing-outside.txt"].map((name) => join(driver.cwd, name));
  return [...elsewhere, empty, long].map((read) => ({ read }));
}

function edits(driver: Driver): ModelStep[] {
  const edit = (path: string): ModelStep => ({ edit: { path, oldText: "the same line", newText: "another line" } });
  const [lacking, twice] = [
    driver.file("lacking.txt", "no such text\n"),
    driver.file("twice.txt", "the same line\n".repeat(2)),
  ];
  return [
    ...[lacking, twice].flatMap((path) => [...reading(driver, path), edit(path)]),
    edit(join(driver.cwd, "absent.txt")),
  ];
}

const writes = (driver: Driver): ModelStep[] => [
  { write: { path: join(driver.cwd, "new", "folder", "deep.txt"), content: "hello\n" } },
  { write: { path: join(driver.cwd, "blank.txt"), content: "" } },
];

export const corners = [
  defineScenario({
    id: "tool/corners",
    process: "shared",
    summary:
      "Reads a missing, an empty and a long file; edits text that is not there, or is there twice; writes into a new folder",
    inSnapshot: "extra",
    needsModel: true,
    needsAllow: true,
    needsTools: [["read", "write", "edit"]],
    async run(driver) {
      for (const [kind, stepsFor] of [
        ["read", reads],
        ["edit", edits],
        ["write", writes],
      ] as const) {
        if (!driver.hasTool(kind)) continue;
        const session = await driver.open();
        await session.prompt(marked(driver, "See to the files."), {
          model: [...stepsFor(driver), { say: "That is all." }],
          permission: "allow",
        });
      }
    },
  }),
  defineScenario({
    id: "stop/many-rounds",
    process: "shared",
    summary: `The model reads ${ROUNDS} files, one after another, before it answers`,
    inSnapshot: "extra",
    needsModel: true,
    needsAllow: true,
    needsTools: ["read"],
    async run(driver) {
      const steps = Array.from({ length: ROUNDS }, (_, index) => ({
        read: driver.file(`page-${index}.txt`, `Page ${index}.\n`),
      }));
      const session = await driver.open();
      await session.prompt(marked(driver, "Read every page."), {
        model: [...steps, { say: "That is all." }],
        permission: "allow",
      });
    },
  }),
];
