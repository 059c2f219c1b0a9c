// One generated conversation, played and judged.
import type { Scenario } from "../../drive/scenario.js";
import { HURRIED, StepRunner } from "../../drive/steps/runner.js";
import type { Step } from "../../drive/steps/types.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { Finding } from "../../judge/results.js";
import type { Observer } from "../../run/observer.js";
import type { Overrides, Run } from "../../run/run.js";
import { showTime } from "../../support/text.js";

/** Time for the step in hand to end, once the time is up. */
const GRACE_MS = 2000;
/** A conversation that is cut off after so long a silence may have hung. */
const SUSPECT_MS = 10_000;
const RETRIES_MS = 1500;

export interface Playthrough {
  result: TraceResult;
  /** Errors and warnings. */
  faults: Finding[];
  /** For each step that began, the number of its first event. */
  starts: number[];
  /** The time was up before its end. */
  isPartial: boolean;
}

export interface PlayPlan extends Pick<Overrides, "settings" | "traceDir"> {
  id: string;
  order: number;
  steps: Step[];
  observers: Observer[];
  /** By `performance.now()`. */
  until: number;
  /** With the pauses of a scenario file, which a search does without. */
  isAsFile?: boolean;
}

export async function playThrough(
  run: Run,
  { id, order, steps, observers, until, isAsFile, ...overrides }: PlayPlan,
): Promise<Playthrough> {
  let starts: number[] = [];
  let [events, heardAt, isPartial] = [0, 0, false];
  const counting: Observer = {
    began() {
      [events, starts] = [0, []];
    },
    event(_, { event }) {
      events++;
      if (event === "retry") starts = [];
      if (event !== "stderr" && event !== "stall") heardAt = performance.now();
      if (event === "step") starts.push(events);
    },
  };
  const mayGoOn = (): boolean => {
    isPartial ||= performance.now() > until;
    return !isPartial;
  };
  const scenario: Scenario = {
    id,
    summary: "A generated conversation",
    async run(driver) {
      await new StepRunner(driver, { ...(isAsFile ? { crowded: true } : HURRIED), retriesForMs: RETRIES_MS }).runAll(
        steps,
        mayGoOn,
      );
    },
  };
  let timer: NodeJS.Timeout | undefined;
  const cutOff = new Promise<{ reason: string; cutShort?: boolean }>((resolve) => {
    const cut = (): void => {
      const waitedMs = heardAt && performance.now() - heardAt;
      isPartial = true;
      const reason = `the time was up when the agent had been silent for ${showTime(waitedMs)}; a shorter --timeout, or a longer --explore, shows whether it hangs`;
      resolve(waitedMs > SUSPECT_MS && !isAsFile ? { reason, cutShort: true } : { reason: "the time was up" });
    };
    if (Number.isFinite(until)) timer = setTimeout(cut, until + GRACE_MS - performance.now());
  });
  const result = await run
    .play(scenario, { order }, { ...overrides, observers: [counting, ...observers], cutOff })
    .finally(() => clearTimeout(timer));
  const faults = result.byRule.flatMap(({ findings }) => findings).filter(({ severity }) => severity !== "note");
  return { result, faults, starts, isPartial: isPartial || run.isStopped };
}

/** Runs a task in several lanes at once, each until the task says that there is no more to do. */
export async function inLanes(lanes: number, task: () => Promise<boolean>): Promise<void> {
  const lane = async (): Promise<void> => {
    while (await task());
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}
