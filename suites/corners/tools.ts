import { join } from "node:path";
import type { Driver, ModelStep, Session } from "../../src/scripting.js";
import { marked } from "../turns.js";
import { reading } from "../work.js";
import { extra } from "./extra.js";

/** More than the usual limits of 10 to 50, and few enough to take seconds. */
const ROUNDS = 55;
const LONG_FILE = Array.from({ length: 5000 }, (_, index) => `Line ${index + 1} of a file that is long.\n`).join("");
const WIDE_FILE = LONG_FILE.slice(0, 20_000).replaceAll("\n", " ");

function reads(driver: Driver): ModelStep[] {
  const [empty, long] = [driver.file("empty.txt", ""), driver.file("long.txt", LONG_FILE)];
  const elsewhere = ["missing.txt", "../missing-outside.txt"].map((name) => join(driver.cwd, name));
  return [...elsewhere, empty, long, driver.file("wide.txt", WIDE_FILE)].map((read) => ({ read }));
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

const play = (driver: Driver, session: Session, steps: ModelStep[]): Promise<unknown> =>
  session.prompt(marked(driver, "See to it."), { model: [...steps, { say: "That is all." }], permission: "allow" });

export const fileCorners = extra({
  id: "tool/corners",
  process: "last",
  summary:
    "Reads a missing, an empty, a long and a wide file; edits text that is not there, or is there twice; writes into a new folder; some of it again for a client that serves no files",
  needsAllow: true,
  needsTools: [["read", "write", "edit"]],
  async run(driver) {
    const ifOffered = (kind: "read" | "edit" | "write", stepsFor: typeof reads): ModelStep[] =>
      driver.hasTool(kind) ? stepsFor(driver) : [];
    const session = await driver.open();
    for (const steps of [ifOffered("read", reads), ifOffered("edit", edits), ifOffered("write", writes)])
      if (steps.length > 0) await play(driver, session, steps);
    if (driver.protocolVersion === 2) return;
    await session.agent.close();
    const alone = [{ write: { path: join(driver.cwd, "other", "folder", "alone.txt"), content: "hello\n" } }];
    const steps = [...ifOffered("read", reads).slice(0, 3), ...ifOffered("write", () => alone)];
    if (steps.length > 0) await play(driver, await driver.open({ capabilities: {} }), steps);
  },
});

export const commandCorners = extra({
  id: "tool/command-corners",
  process: "last",
  summary: "A command that says what it inherits, and one that prints 170 kB; then one twice, allowed for good",
  needsOwnHome: true,
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    const session = await driver.open();
    const jobs = (["curious", "flooding"] as const).map((manner) => driver.job({ [manner]: true }));
    await play(
      driver,
      session,
      jobs.map(({ command }) => ({ shell: command })),
    );
    const again = { shell: driver.job({ silent: true }).command };
    for (const permission of ["allow-always", "allow"] as const)
      await session.prompt(marked(driver, "Run it."), { model: [again, { say: "It ran." }], permission });
  },
});

export const manyRounds = extra({
  id: "stop/many-rounds",
  process: "shared",
  summary: `The model reads ${ROUNDS} files, one after another, before it answers`,
  needsAllow: true,
  needsTools: ["read"],
  async run(driver) {
    const pages = Array.from({ length: ROUNDS }, (_, index) => driver.file(`page-${index}.txt`, `Page ${index}.\n`));
    await play(
      driver,
      await driver.open(),
      pages.map((read) => ({ read })),
    );
  },
});
