import { join } from "node:path";
import type { Driver, ModelStep } from "../../src/scripting.js";
import { marked } from "../turns.js";
import { reading } from "../work.js";
import { extra, linesWithMarks, play } from "./extra.js";

/** More than the usual limits of 10 to 100, and few enough to take seconds. */
const ROUNDS = 105;
const ROUNDS_IN_TIME = 15;
const OPTIONAL = ["numbers", "switches"] as const;
const SAME = "the same line";

interface Work {
  steps: ModelStep[];
  watch?: string[];
}

function reads(driver: Driver): Work {
  const short = driver.file("short.txt", linesWithMarks(driver, "line", 5, [1, 2, 3, 4, 5]));
  const paths = [
    ...["missing.txt", "../missing-outside.txt"].map((name) => join(driver.cwd, name)),
    driver.file("empty.txt", ""),
    driver.file("long.txt", linesWithMarks(driver, "line", 5000, [1, 5000])),
    driver.file("wide.txt", linesWithMarks(driver, "piece", 600, [1, 600]).replaceAll("\n", " ")),
    driver.file("binary.bin", `\0\0 ${driver.plant("its bytes")}`),
    short,
  ];
  const varied = OPTIONAL.flatMap((optional) => driver.variedCall({ kind: "read", values: [short], optional }));
  return { steps: [...paths.map((read) => ({ read })), ...varied.map((call) => ({ call }))] };
}

function edits(driver: Driver): Work {
  const edit = (path: string, oldText = SAME): ModelStep => ({ edit: { path, oldText, newText: "another line" } });
  const [twice, all, untold] = ["twice.txt", "all.txt", "untold.txt"].map((name) =>
    driver.file(name, `${SAME}\n`.repeat(2)),
  ) as [string, string, string];
  const [lacking, absent] = [driver.file("lacking.txt", "no such text\n"), join(driver.cwd, "absent.txt")];
  const varied = driver.variedCall({ kind: "edit", values: [all, SAME, "another line"], optional: "switches" });
  return {
    steps: [
      ...[lacking, twice].flatMap((path) => [...reading(driver, path), edit(path)]),
      edit(absent),
      edit(untold, ""),
      ...varied.flatMap((call) => [...reading(driver, all), { call }]),
    ],
    watch: [lacking, twice, absent, untold, all],
  };
}

const writing = (contents: Record<string, string>): Work => ({
  steps: Object.entries(contents).map(([path, content]) => ({ write: { path, content } })),
  watch: Object.keys(contents),
});

const writes = ({ cwd }: Driver): Work =>
  writing({ [join(cwd, "new", "folder", "deep.txt")]: "hello\n", [join(cwd, "blank.txt")]: "" });

export const fileCorners = extra({
  id: "tool/corners",
  process: "last",
  summary:
    "Reads a missing, an empty, a long, a wide and a binary file, and part of one; edits text that is not there, or is there twice; writes into a new folder; calls a tool named `constructor`; some of it again for a client that serves no files",
  needsAllow: true,
  needsTools: [["read", "write", "edit"]],
  async run(driver) {
    const ifOffered = (kind: "read" | "edit" | "write", workFor: typeof reads): Work =>
      driver.hasTool(kind) ? workFor(driver) : { steps: [] };
    const session = await driver.open();
    const read = ifOffered("read", reads);
    for (const { steps, watch } of [read, ifOffered("edit", edits), ifOffered("write", writes)])
      await play(driver, session, steps, watch);
    // A table of tools that is a plain object has this one too.
    await play(driver, session, [{ call: { name: "constructor", ifOffered: false } }]);
    if (driver.protocolVersion === 2) return;
    await session.agent.close();
    const alone = await driver.open({ capabilities: {} });
    const { steps, watch } = ifOffered("write", () =>
      writing({ [join(driver.cwd, "other", "folder", "alone.txt")]: "hello\n" }),
    );
    await play(driver, alone, [...read.steps.filter((step, index) => index < 3 || step.call), ...steps], watch);
  },
});

export const commandCorners = extra({
  id: "tool/command-corners",
  summary:
    "A command that says what it inherits, one that prints 170 kB, and one that leaves a child behind; then one twice, allowed for good, and once in another session",
  needsOwnHome: true,
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    const session = await driver.open();
    const jobs = (["curious", "flooding", "forking"] as const).map((manner) => driver.job({ [manner]: true }));
    await play(
      driver,
      session,
      jobs.map(({ command }) => ({ shell: command })),
    );
    for (const job of jobs) driver.endJob(job);
    const again = { shell: driver.job({ silent: true }).command };
    for (const permission of ["allow-always", "allow"] as const)
      await session.prompt(marked(driver, "Run it."), { model: [again, { say: "It ran." }], permission });
    await play(driver, await session.agent.newSession(), [again]);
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
    const model = [...pages.map((read) => ({ read })), { say: "That is all." }];
    const turn = (await driver.open()).start(marked(driver, "See to it."), { model, permission: "allow" });
    // A busy machine may take longer than one deadline for all of them.
    for (let round = ROUNDS_IN_TIME; round < ROUNDS; round += ROUNDS_IN_TIME)
      await turn.reaches(`model-request:${round}`);
    await turn.finish();
  },
});
