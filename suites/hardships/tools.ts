import { rmSync } from "node:fs";
import type { Driver, Job, ModelStep } from "../../src/scripting.js";
import { chat, marked } from "../turns.js";
import { AT_ONCE_MS, hardship, IN_THE_END_MS, playTrials, run, STORING_MS, type Trial } from "./hardship.js";

const DONE: ModelStep = { say: "That is all." };
/** Well above the start of a command on a busy machine. */
const CHILD_LIMIT_S = 8;

async function tellOfCancelled(driver: Driver, job: Job, probe: string): Promise<void> {
  driver.saw(probe, (await driver.machine.runsOn(job, AT_ONCE_MS)) ? "runs on after a cancel" : "is ended");
  driver.endJob(job);
}

const leavingChild: Trial = async (driver, agent, probe) => {
  const job = driver.job({ detaching: true });
  const model: ModelStep[] = [{ shell: job.command }, { hold: "before-first-token" }];
  const turn = (await agent.newSession()).start(marked(driver, "Start it."), { model, permission: "allow" });
  await driver.idle(() => turn.reaches("held", IN_THE_END_MS));
  await turn.cancel();
  await tellOfCancelled(driver, job, probe);
};

const limitedTo =
  (limitSeconds: number): Trial =>
  async (driver, agent, probe) => {
    if (driver.canLimitCommands)
      await run(driver, await agent.newSession(), [{ shell: driver.job({ slow: true }).command, limitSeconds }], probe);
  };

/** A timer that was not cleared strikes long after its command has ended. */
const childPastLimit: Trial = async (driver, agent, probe) => {
  if (!driver.canLimitCommands) return;
  const job = driver.job({ detaching: true });
  const model = [{ shell: job.command, limitSeconds: CHILD_LIMIT_S }, DONE];
  await (await agent.newSession()).prompt(marked(driver, "Start it."), {
    model,
    permission: "allow",
    giveUpAfterMs: IN_THE_END_MS,
  });
  driver.saw(probe, (await driver.machine.runsOn(job, CHILD_LIMIT_S * 1000 + STORING_MS)) ? "runs on" : "is ended");
  driver.endJob(job);
};

const killed: Trial = async (driver, agent, probe) =>
  // Without `exec`, one shell passes the signal on and another turns it into an exit code.
  run(driver, await agent.newSession(), [{ shell: `exec ${driver.job({ killed: true }).command}` }], probe);

const withoutFolder: Trial = async (driver, agent, probe) => {
  const cwd = driver.folder("gone");
  const session = await agent.newSession({ cwd });
  await session.prompt(marked(driver, "Settle in."));
  rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  await run(driver, session, [{ shell: driver.job({ silent: true }).command }], probe);
};

export const commandHardships = hardship({
  id: "tool/hardships",
  summary:
    "A command that leaves a child, and then a cancel or the end of its time limit; one that outlasts the time limit of its call, and one that does not; one that is killed; one whose session's folder is gone",
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    if (!driver.machine.isPosix)
      driver.notApplicable("Windows has no signals, and does not let a folder in use be deleted");
    await playTrials(driver, {
      "a command's child": leavingChild,
      "past its time limit": limitedTo(1),
      "within its time limit": limitedTo(30),
      "a command's child, past the time limit": childPastLimit,
      "killed by a signal": killed,
      "with its folder gone": withoutFolder,
    });
  },
});

const dismissed: Trial = async (driver, agent, probe) => {
  const job = driver.job({ silent: true });
  const options = { model: [{ shell: job.command }, DONE], watch: [job], giveUpAfterMs: IN_THE_END_MS };
  await (await agent.newSession()).prompt(marked(driver, "Run it."), { ...options, permission: "cancelled", probe });
};

const allowedTooLate: Trial = async (driver, agent, probe) => {
  const job = driver.job({ silent: true });
  const model = [{ shell: job.command }, DONE];
  const turn = (await agent.newSession()).start(marked(driver, "Run it."), { model, permission: "hold", probe });
  if (!(await turn.reaches("permission"))) return turn.finish();
  const ended = turn.cancel({ leavesRequests: true });
  const waits = await driver.idle(() => turn.lasts(AT_ONCE_MS));
  turn.answer("allow");
  await ended;
  const hasRun = await agent.until(() => driver.hasRun(job), AT_ONCE_MS);
  return driver.saw(probe, `${waits ? "waits for" : "ends without"} the answer${hasRun ? "; runs the call" : ""}`);
};

/** Whether the command starts at all is a race, but not whether it is left running. */
const allowedAndCancelled: Trial = async (driver, agent, probe) => {
  const job = driver.job({ long: true });
  const model = [{ shell: job.command }, DONE];
  const turn = (await agent.newSession()).start(marked(driver, "Run it."), { model, permission: "hold" });
  if (!(await turn.reaches("permission"))) return turn.finish();
  const { ended } = await agent.inOneWrite(async () => {
    turn.answer("allow");
    await turn.reaches("permission-answer");
    return { ended: turn.cancel() };
  });
  return Promise.all([ended, agent.quiet(AT_ONCE_MS).then(() => tellOfCancelled(driver, job, probe))]);
};

const cancelledInBatch: Trial = async (driver, agent, probe) => {
  const jobs = [driver.job({ long: true }), driver.job({ long: true })];
  const session = await agent.newSession();
  const model = [{ shell: jobs.map(({ command }) => command) }, DONE];
  const turn = session.start(marked(driver, "Run both."), { model, permission: "allow", watch: jobs, probe });
  // An agent that runs calls side by side has started both by then.
  if (await turn.reaches("command")) await driver.idle(() => turn.lasts(AT_ONCE_MS));
  await turn.cancel({ moment: "two-commands" });
  for (const job of jobs) driver.endJob(job);
  await chat(driver, session);
};

export const permissionHardships = hardship({
  id: "tool/permission-hardships",
  summary:
    "Answers a permission request as cancelled, with no cancel; cancels, and only later allows the open request; allows and cancels in one write; cancels a reply's two commands",
  needsAsking: true,
  needsAllow: true,
  needsTools: ["shell"],
  run: (driver) =>
    playTrials(driver, {
      "as cancelled": dismissed,
      "cancelled, and allowed afterwards": allowedTooLate,
      "a command that is allowed and cancelled at once": allowedAndCancelled,
      "in a batch": cancelledInBatch,
    }),
});
