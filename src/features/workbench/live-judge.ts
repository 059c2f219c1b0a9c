// Judges what one build of the agent has done so far, as if it had been interrupted just now.
import { setImmediate as nextTick, setTimeout as pause } from "node:timers/promises";
import type { Policy } from "../../judge/engine/policy.js";
import { mergeBySubject } from "../../judge/engine/subjects.js";
import { TraceJudge } from "../../judge/engine/trace-judge.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { RuleSet } from "../../run/rule-set.js";
import type { Conversation } from "../../session/types.js";
import type { TraceEvent, TraceHeader } from "../../trace/events.js";

export interface Judgement {
  result: TraceResult;
  conversation: Conversation;
}

export interface JudgeTerms {
  header: TraceHeader;
  ruleSet: RuleSet;
  policy: Policy;
  judged(judgement: Judgement): void;
  fail(error: unknown): void;
}

/** Events in a row, and how many came before them. */
interface Stretch {
  skipped: number;
  events: TraceEvent[];
}

/** Between two slices the agent is read, so that judging shows in no latency. */
const SLICE_MS = 2;
const LOOK_MS = 100;
/** More than so many events between two looks are a flood. */
const FLOOD_EVENTS = 100;
const LONGEST_REST_MS = 15_000;
/** Judging takes at most one part of the time in this many. */
const REST_FACTOR = 4;

/**
 * Many rules speak only at a trace's end, and that can be had once. So each judgement reads all events again. Each build
 * has a judge of its own, since a rule that has reported a fault may keep quiet about the next.
 */
export class LiveJudge {
  private readonly events: TraceEvent[] = [];
  /** What the rules make of how this build took the last one's sessions up. */
  private reopening: { count: number; result: TraceResult } | undefined;
  private isAtWork = false;
  private isAwaited = false;

  constructor(
    private readonly terms: JudgeTerms,
    private readonly skipped = 0,
    private readonly lastBuild?: Stretch,
  ) {}

  /** For the build that follows. */
  next(judged: JudgeTerms["judged"]): LiveJudge {
    const { terms, skipped, events } = this;
    return new LiveJudge({ ...terms, judged }, skipped + events.length, { skipped, events });
  }

  push(event: TraceEvent): void {
    this.events.push(event);
    if (this.isAtWork) return;
    this.isAtWork = true;
    this.keepUp().catch(this.terms.fail);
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
      this.terms.judged(await this.judgeBuild(this.events.slice()));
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

  /** Only the last build's events show what a loaded session should have replayed. */
  private async judgeBuild(events: TraceEvent[]): Promise<Judgement> {
    const { skipped, lastBuild, terms } = this;
    const own = await this.judge({ skipped, events });
    const { restores, turns } = own.conversation;
    if (!lastBuild || restores.length === 0) return own;
    const count = turns[0] ? turns[0].at.event - skipped - 1 : events.length;
    if (this.reopening?.count !== count) {
      const { result } = await this.judge({ ...lastBuild, events: lastBuild.events.concat(events.slice(0, count)) });
      this.reopening = { count, result };
    }
    for (const [index, found] of own.result.byRule.entries()) {
      const seen = this.reopening.result.byRule[index]?.occurrences ?? [];
      const occurrences = seen.filter(({ evidence }) => evidence.some(({ event }) => event > skipped));
      if (found.findings.length === 0)
        Object.assign(found, { occurrences, findings: mergeBySubject(occurrences, terms.policy.baseline) });
    }
    return own;
  }

  private async judge({ skipped, events }: Stretch): Promise<Judgement> {
    const { header, ruleSet, policy } = this.terms;
    const judge = new TraceJudge(header.scenario ?? "", header, ruleSet.rules, policy);
    judge.fold.state.eventNumber = skipped;
    for (let done = 0; done < events.length; await nextTick())
      for (const end = performance.now() + SLICE_MS; done < events.length && performance.now() < end; )
        judge.push(events[done++] as TraceEvent);
    const last = events.at(-1);
    if (last?.event !== "end") judge.push({ t: last?.t ?? 0, event: "end", interrupted: true });
    return { result: await ruleSet.resultOf(judge), conversation: judge.conversation };
  }
}
