// Rounds in which the model gets a call wrong, or a command's output is out of the ordinary.

import type { Connection, Driver, Job, ModelStep } from "../src/scripting.js";
import { answer, marked } from "./turns.js";

/** An agent that drops a bad call and asks again gets the same one, for as long as it likes. */
const RETRIES_MS = 3000;

interface Round {
  step: ModelStep;
  job?: Job;
}

/** A command that works comes between any two bad calls, since an agent may stop after several in a row. */
function turnsOf(driver: Driver): Round[][] {
  const running = (job: Job, spoil?: ModelStep["spoil"]): Round => ({ step: { shell: job.command, spoil }, job });
  return [
    [
      { step: { call: { name: "acp_check_no_such_tool", ifOffered: false } } },
      running(driver.job({ silent: true })),
      running(driver.job(), "type"),
    ],
    [running(driver.job({ binary: true })), running(driver.job(), "json")],
  ];
}

/** The rounds that a turn did not get to are played in another session, so that one failure hides none of the rest. */
export async function playMishaps(driver: Driver, first: Connection): Promise<void> {
  let agent = first;
  let session = await agent.newSession();
  const turns = turnsOf(driver);
  for (let rounds = turns.shift(); rounds; rounds = turns.shift()) {
    const turn = session.start(marked(driver, "Try a few things."), {
      model: [...rounds.map(({ step }) => step), answer(driver)],
      watch: rounds.flatMap(({ job }) => job ?? []),
      permission: "allow",
      retriesForMs: RETRIES_MS,
      answersAtOnce: true,
    });
    const { stopReason } = await turn.finish();
    const left = rounds.slice(turn.stepsServed);
    if (turn.stepsServed === 0) return;
    if (left.length > 0) turns.unshift(left);
    if (turns.length === 0 || (stopReason && turn.stepsServed > rounds.length)) continue;
    if (agent.isGone) agent = await driver.start();
    session = await agent.newSession();
  }
}
