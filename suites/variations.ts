// One short piece of work, done again in each setting, so that what the setting changes stands out.

import { type Driver, defineScenario, type Session, soundsReadOnly } from "../src/scripting.js";
import { changesOf } from "./config.js";
import { answer, marked } from "./turns.js";
import { reading } from "./work.js";

const MOST_MODES = 5;
const MOST_VALUES = 7;

const NOTHING_TO_TRY = "the agent has no other mode, and no option but its model";

/** Lays out a file to change and a job to run. Their names have the same length each time. */
function errand(driver: Driver, number: number): (session: Session) => Promise<unknown> {
  const name = `notes-${String(number).padStart(2, "0")}.txt`;
  const path = driver.file(name, `${marked(driver, "Notes")}\nThe price is open.\n`);
  const job = driver.hasTool("shell") ? driver.job() : undefined;
  const change = driver.hasTool("write")
    ? { write: { path, content: "Done.\n" } }
    : driver.hasTool("edit") && { edit: { path, oldText: "open", newText: "set" } };
  return async (session) => {
    await session.prompt(marked(driver, "Bring the notes up to date, and check them."), {
      model: [
        ...(change ? [...reading(driver, path), change] : []),
        ...(job ? [{ shell: job.command }] : []),
        answer(driver),
      ],
      watch: [...(change ? [path] : []), ...(job ? [job] : [])],
      permission: "allow",
      answersAtOnce: true,
    });
    if (job) driver.endJob(job);
  };
}

/** Of each option its last other value, then of each its first, then one from the middle. */
function valuesToTry(session: Session): { id: string; value: unknown; current: unknown }[] {
  const modes = session.modeChoice.available;
  const isMode = ({ current, others }: { current: unknown; others: unknown[] }): boolean =>
    [current, ...others].every((value) => modes.includes(value as string));
  return changesOf(session)
    .filter((change) => !change.isModel && !isMode(change))
    .flatMap(({ id, current, others }) =>
      [...new Set([others.at(-1), others[0], others[others.length >> 1]])].map((value, rank) => ({
        id,
        value,
        current,
        rank,
      })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_VALUES);
}

export const modes = defineScenario({
  id: "tool/modes",
  process: "shared",
  summary:
    "Changes a file and runs a command: twice as the session starts, then in each other mode, and with other values of each option",
  needsModel: true,
  changesSettings: true,
  needsAllow: true,
  async run(driver) {
    if (!driver.mayHaveSettings) driver.notApplicable(NOTHING_TO_TRY);
    const session = await driver.open();
    const own = String(session.modeChoice.current);
    const others = session.modeChoice.available.filter((mode) => mode !== own);
    const readOnly = others.find(soundsReadOnly);
    const rest = others.filter((mode) => mode !== readOnly).slice(0, MOST_MODES);
    const values = valuesToTry(session);
    if (others.length + values.length === 0) driver.notApplicable(NOTHING_TO_TRY);
    // Any but a read-only mode may switch permissions off, and the agent may store that.
    const heldBack = "only a mode such as plan is tried in a HOME that the run did not make";
    if (!driver.machine.hasNewHome && readOnly === undefined) driver.skip(heldBack);
    let errands = 0;
    const work = (): Promise<unknown> => errand(driver, ++errands)(session);

    // What differs between these two is no setting's doing.
    await work();
    await work();
    if (readOnly !== undefined && (await session.setMode(readOnly)).result) {
      await work();
      if (!(await session.setMode(own)).result) return;
      await work();
    }
    if (!driver.machine.hasNewHome) {
      if (rest.length + values.length > 0) driver.note({ event: "remark", text: `In tool/modes, ${heldBack}.` });
      return;
    }
    for (const mode of rest) if ((await session.setMode(mode)).result) await work();
    if (rest.length > 0 && !(await session.setMode(own)).result) return;
    for (const { id, value, current } of values) {
      if (!(await session.setOption(id, value)).result) continue;
      await work();
      if (!(await session.setOption(id, current)).result) return;
    }
  },
});

export const flags = defineScenario({
  id: "config/flags",
  process: "last",
  summary:
    "Changes a file and runs a command: in two plain processes, then in one for each list of the config's `flags`",
  needsFlags: true,
  needsModel: true,
  changesSettings: true,
  async run(driver) {
    // Two plain ones show what differs from process to process anyway.
    for (const added of [undefined, undefined, ...driver.flags]) {
      // An agent may tell its model what the workspace holds as it starts, so that is the same each time.
      const work = errand(driver, 1);
      const agent = await (added ? driver.startWith({ flags: added }) : driver.start());
      await work(await agent.newSession());
      await agent.close();
    }
  },
});
