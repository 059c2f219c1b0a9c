// Judges a conversation that is still going on, as if it had been interrupted just now.
import { setImmediate as nextTick, setTimeout as pause } from "node:timers/promises";
import type { Policy } from "../../judge/engine/policy.js";
import { TraceJudge } from "../../judge/engine/trace-judge.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { RuleSet } from "../../run/rule-set.js";
import type { Conversation } from "../../session/types.js";
import type { TraceEvent, TraceHeader } from "../../trace/events.js";

export interface Judgement {
  result: TraceResult;
  conversation: Conversation;
}

/** Between two slices the agent is read, so that judging shows in no latency. */
const SLICE_MS = 2;
const LOOK_MS = 100;
/** More than so many events between two looks are a flood. */
const FLOOD_EVENTS = 100;
const LONGEST_REST_MS = 15_000;
/** Judging takes at most one part of the time in this many. */
const REST_FACTOR = 4;

/** Many rules speak only at a trace's end, and that can be had once. So each judgement reads all events again. */
export class LiveJudge {
  private readonly events: TraceEvent[] = [];
  private isAtWork = false;
  private isAwaited = false;

  constructor(
    private readonly header: TraceHeader,
    private readonly ruleSet: RuleSet,
    private readonly policy: Policy,
    private readonly listener: { judged(judgement: Judgement): void; fail(error: unknown): void },
  ) {}

  push(event: TraceEvent): void {
    this.events.push(event);
    if (this.isAtWork) return;
    this.isAtWork = true;
    this.keepUp().catch(this.listener.fail);
  }

  /** Someone waits for the result, as they do when a turn has ended. */
  hurry(): void {
    this.isAwaited = true;
  }

  private async keepUp(): Promise<void> {
    for (let [done, restMs] = [0, 0]; done < this.events.length; ) {
      await this.rest(restMs);
      const startedAt = performance.now();
      done = this.events.length;
      this.listener.judged(await this.judge(done));
      restMs = (performance.now() - startedAt) * REST_FACTOR;
    }
    this.isAtWork = false;
  }

  /** It also sits out a flood, whose rows matter more just then. */
  private async rest(leastMs: number): Promise<void> {
    const startedAt = performance.now();
    for (let isFlooded = true; isFlooded || performance.now() - startedAt < leastMs; ) {
      const before = this.events.length;
      await pause(LOOK_MS);
      isFlooded = this.events.length - before > FLOOD_EVENTS && performance.now() - startedAt < LONGEST_REST_MS;
      if (this.isAwaited) break;
    }
    this.isAwaited = false;
  }

  private async judge(count: number): Promise<Judgement> {
    const { header, ruleSet, events } = this;
    const judge = new TraceJudge(header.scenario ?? "", header, ruleSet.rules, this.policy);
    for (let done = 0; done < count; await nextTick())
      for (const end = performance.now() + SLICE_MS; done < count && performance.now() < end; )
        judge.push(events[done++] as TraceEvent);
    const last = events[count - 1] as TraceEvent;
    if (last.event !== "end") judge.push({ t: last.t, event: "end", interrupted: true });
    return { result: await ruleSet.resultOf(judge), conversation: judge.conversation };
  }
}
