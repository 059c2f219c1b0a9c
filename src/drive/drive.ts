import { clip } from "../support/text.js";
import { Driver } from "./driver.js";
import type { Scenario } from "./scenario.js";
import type { PooledContext } from "./scenario-processes.js";
import { ScenarioProcesses } from "./scenario-processes.js";
import { AgentFailure, FailedAssertion, ScenarioStop, StartFailure } from "./stops.js";

/** Takes a scenario from start to end. If the harness itself may have kept the agent from starting, it tries again. */
export class ScenarioDrive {
  private driver: Driver | undefined;
  private disposed = false;

  constructor(
    private readonly context: PooledContext,
    private readonly scenario: Scenario,
  ) {}

  async run(): Promise<void> {
    const { context, scenario } = this;
    const first = new ScenarioProcesses(context, scenario);
    const failedToStart = await this.attempt(first);
    const { startCondition, count } = first;
    if (!failedToStart || !startCondition) return;
    await this.driver?.dispose();
    if (this.disposed) return;
    context.emitFor(1)({ event: "retry" });
    if (await this.attempt(new ScenarioProcesses(context, {}, count))) return;
    context.machine.avoid(startCondition);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.driver?.dispose();
  }

  private async addControlTurn(driver: Driver): Promise<void> {
    this.context.agentFacts.needsControlTurn = false;
    // If the agent fails here too, the trace shows it.
    await driver.learnModelUse().catch((error) => error instanceof ScenarioStop || Promise.reject(error));
  }

  /** Returns whether the agent failed to start. */
  private async attempt(processes: ScenarioProcesses): Promise<boolean> {
    const { agentFacts, machine, searchForAsking } = this.context;
    const emit = this.context.emitFor(1);
    const driver = new Driver(this.context, this.scenario, processes);
    this.driver = driver;
    let stop: unknown;
    try {
      await driver.prepare();
      if (this.scenario.needsAsking && searchForAsking && driver.usesModel)
        this.context.asking = await machine.idle(() => (agentFacts.askingSearch ??= searchForAsking()));
      await this.scenario.run(driver);
    } catch (error) {
      stop = error;
      if (error instanceof FailedAssertion) emit({ event: "unmet", message: clip(error.message, 2000) });
      else if (error instanceof ScenarioStop)
        emit({
          event: "skip",
          outcome: error.outcome,
          reason: error.message,
          cutShort: error instanceof AgentFailure || undefined,
        });
      else throw error;
    }
    if (agentFacts.needsControlTurn) await this.addControlTurn(driver);
    await processes.finish(stop);
    processes.hearComplaints(stop instanceof StartFailure);
    return stop instanceof StartFailure;
  }
}
