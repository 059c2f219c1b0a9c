import { rmSync } from "node:fs";
import type { Driver, ModelStep, Session } from "../../src/scripting.js";
import { marked } from "../turns.js";
import { AT_ONCE_MS, hardship, IN_THE_END_MS, playTrials, type Trial } from "./hardship.js";

const DONE: ModelStep = { say: "That is all." };

function run(driver: Driver, session: Session, step: ModelStep, probe: string): Promise<unknown> {
  const model = [step, DONE];
  return session.prompt(marked(driver, "Run it."), { model, permission: "allow", probe, giveUpAfterMs: IN_THE_END_MS });
}

const leavingChild: Trial = async (driver, agent, probe) => {
  const job = driver.job({ detaching: true });
  const model: ModelStep[] = [{ shell: job.command }, { hold: "before-first-token" }];
  const turn = (await agent.newSession()).start(marked(driver, "Start it."), { model, permission: "allow" });
  await driver.idle(() => turn.reaches("held", IN_THE_END_MS));
  await turn.cancel();
  driver.saw(probe, (await driver.runsOn(job, AT_ONCE_MS)) ? "runs on after a cancel" : "is ended");
  driver.endJob(job);
};

const limitedTo =
  (limitSeconds: number): Trial =>
  async (driver, agent, probe) => {
    if (driver.canLimitCommands)
      await run(driver, await agent.newSession(), { shell: driver.job({ slow: true }).command, limitSeconds }, probe);
  };

const killed: Trial = async (driver, agent, probe) =>
  // Without `exec`, one shell passes the signal on and another turns it into an exit code.
  run(driver, await agent.newSession(), { shell: `exec ${driver.job({ killed: true }).command}` }, probe);

const withoutFolder: Trial = async (driver, agent, probe) => {
  const cwd = driver.folder("gone");
  const session = await agent.newSession({ cwd });
  await session.prompt(marked(driver, "Settle in."));
  rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  await run(driver, session, { shell: driver.job({ silent: true }).command }, probe);
};

export const commandHardships = hardship({
  id: "tool/hardships",
  summary:
    "A command that leaves a child, and then a cancel; one that outlasts the time limit of its call, and one that does not; one that is killed; one whose session's folder is gone",
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    if (!driver.isPosix) driver.notApplicable("Windows has no signals, and does not let a folder in use be deleted");
    await playTrials(driver, {
      "a command's child": leavingChild,
      "past its time limit": limitedTo(1),
      "within its time limit": limitedTo(30),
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

export const permissionHardships = hardship({
  id: "tool/permission-hardships",
  summary: "Answers a permission request as cancelled, with no cancel; cancels, and only later allows the open request",
  needsAsking: true,
  needsAllow: true,
  needsTools: ["shell"],
  run: (driver) =>
    playTrials(driver, { "as cancelled": dismissed, "cancelled, and allowed afterwards": allowedTooLate }),
});
