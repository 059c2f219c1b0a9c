// A scenario in which the scripted model took one kind of request for another is thrown away, and played again.
import { Latch } from "../support/wait.js";
import type { ScenarioRun } from "./scenario-run.js";

/** Past these, nothing more is learnt, and a scenario is judged as it went. */
const MOST_SLIPS = { inScenario: 5, inRun: 30 };

export interface Attempt extends Pick<ScenarioRun, "playAgain" | "cutOff"> {
  /** Returns whether it had a slip. */
  close(): boolean;
}

export class Replays {
  private slips = 0;

  /** `earlier` is how often the scenario has slipped, and `cutOff` what else may end it. */
  attempt(earlier: number, cutOff: ScenarioRun["cutOff"]): Attempt {
    const slipped = new Latch();
    const slipsBefore = this.slips;
    let isClosed = false;
    const atSlip = slipped.opened.then(() => ({ reason: "a side call was told from a turn too late" }));
    return {
      cutOff: Promise.race([atSlip, cutOff ?? atSlip]),
      playAgain: () => {
        if (isClosed || slipped.isOpen || earlier >= MOST_SLIPS.inScenario || this.slips >= MOST_SLIPS.inRun)
          return false;
        // Scenarios that run side by side meet the same side call, which counts once.
        if (this.slips === slipsBefore) this.slips++;
        slipped.open();
        return true;
      },
      close() {
        isClosed = true;
        return slipped.isOpen;
      },
    };
  }
}
