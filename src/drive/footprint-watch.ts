import type { SpawnedAgent } from "../machine/agent/process.js";
import { SYSTEM } from "../machine/system/index.js";
import { type Repeated, Series, steadyGrowthIn } from "../session/growth.js";
import { PATIENCE } from "../session/patience.js";
import type { AgentProcess } from "../session/types.js";
import { comesTrue } from "../support/wait.js";
import type { Emit, Occasion } from "../trace/events.js";
import type { DriveContext } from "./context.js";

interface Watched {
  context: DriveContext;
  emit: Emit;
  observed: AgentProcess;
  process: SpawnedAgent;
}

const LOOK_AGAIN_MS = 250;
/** A server that is just ending would blur the counts. */
const ENDING_MS = 300;

/** Records what one process of the agent holds of the machine, in one scenario. */
export class FootprintWatch {
  private readonly series = new Series();
  private hasSeenEnough = false;

  constructor(private readonly channel: Watched) {}

  /** Adds a look to a series. If that makes it one of steady growth, the agent gets time to free what it holds. */
  async after(repeated: Repeated): Promise<void> {
    const { context, process: agent, observed } = this.channel;
    if (this.hasSeenEnough) return;
    const before = observed.footprints.at(-1)?.processes;
    const haveEnded = (): boolean => (agent.footprint(false).processes ?? 0) <= (before ?? Infinity);
    if (repeated === "close") await context.machine.pause(() => comesTrue(haveEnded, ENDING_MS));
    this.record(repeated, false);
    const look = observed.footprints.at(-1);
    const series = look && this.series.add(look);
    if (!series) return;
    // Without /proc, each look starts programs.
    this.hasSeenEnough = !SYSTEM.peersOf;
    if (!steadyGrowthIn(series, look)) return;
    const hasShrunk = (): boolean => !steadyGrowthIn(series, agent.footprint(false));
    if (!(await context.machine.idle(() => comesTrue(hasShrunk, PATIENCE.freeing, LOOK_AGAIN_MS))))
      this.hasSeenEnough = true;
    this.record("wait", true);
  }

  /** A look takes time, so only a run's first scenario and those with a series end with one. */
  atEnd(isFirst: boolean): void {
    const { context, observed } = this.channel;
    // The commands of a user's scenario may be meant to listen.
    if (isFirst || observed.footprints.length > 0) this.record("scenario", !context.isUsers, isFirst || undefined);
  }

  private record(after: Occasion, withSockets: boolean, alone?: boolean): void {
    const { emit, process: agent } = this.channel;
    emit({ event: "footprint", after, alone, ...agent.footprint(withSockets) });
  }
}
