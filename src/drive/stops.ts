import type { Skipped } from "../trace/events.js";

/** Thrown to end a scenario whose situation did not arise. It is no finding. */
export class ScenarioStop extends Error {
  constructor(
    reason: string,
    readonly outcome: Skipped = "not-exercised",
  ) {
    super(reason);
  }
}

/** The scenario wanted to go on, but the agent could not. */
export class AgentFailure extends ScenarioStop {}

/** The agent did not get as far as a session, which the harness itself may have caused. */
export class StartFailure extends AgentFailure {}

/** An assertion in a user's scenario did not hold. */
export class FailedAssertion extends Error {}
