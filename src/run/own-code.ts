// A fault in a user's own rule or scenario is neither the agent's nor the harness's.

import type { Scenario } from "../drive/scenario.js";
import { FailedAssertion, ScenarioStop } from "../drive/stops.js";
import type { Rule, RuleContext, Violation } from "../judge/engine/rule.js";
import { RANKS, SEVERITIES } from "../judge/engine/severity.js";
import { type Listeners, SIGNALS, type Signals } from "../session/signals.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { isObject } from "../support/json.js";
import { problemWithOptions } from "../support/option-check.js";
import { readOnly, readOnlyOnce } from "../support/read-only.js";
import { isId, nearest, show, showTime } from "../support/text.js";
import { comesTrue } from "../support/wait.js";

const LISTENER_MS = 60_000;
const CLONE_ADVICE = ". A rule is shown views, which cannot be cloned. Copy one with [...list] or { ...object }.";

/** These listeners are given a new object each time, and there may be millions. */
const FLEETING = /^(message|update|toolCall|terminal|state|oddLine|strayReply|observation)$/;

type Task = (payload: object) => unknown;

/** The module that each definition came from, where it came from one. */
export const ORIGINS = new WeakMap<object, string>();

const nameOf = (definition: Rule | Scenario): string =>
  ORIGINS.has(definition) ? `${definition.id} in ${ORIGINS.get(definition)}` : definition.id;

/** By the names and marks of node:assert, Chai, Vitest and Jest. */
function isAssertion(error: unknown): boolean {
  const { name, code, matcherResult } = Object(error);
  return /AssertionError/.test(String(name)) || code === "ERR_ASSERTION" || matcherResult !== undefined;
}

export function guardScenario(scenario: Scenario): Scenario {
  if (typeof scenario?.run !== "function" || typeof scenario.id !== "string")
    throw new UsageError("Each of extraScenarios needs an id and a run function.");
  const problem = scenario.client !== undefined && problemWithOptions("api", { client: scenario.client }, "it");
  if (problem) throw new UsageError(`In the scenario ${scenario.id}, ${problem}`);
  return {
    ...scenario,
    isUsers: true,
    async run(driver) {
      try {
        await scenario.run(driver);
      } catch (error) {
        if (isAssertion(error)) throw new FailedAssertion(reasonOf(error));
        // A caller of the API gets its own error back.
        if (error instanceof ScenarioStop || !ORIGINS.has(scenario)) throw error;
        throw new UsageError(`${nameOf(scenario)} threw: ${reasonOf(error)}`, { cause: error });
      }
    },
  };
}

/** Shows users' rules the one conversation through views that they cannot change, and turns their faults into usage errors. */
export class RuleGuard {
  private pending = 0;
  private failure: UsageError | undefined;
  private payload: object | undefined;
  private view: object = {};

  guard(rule: Rule): Rule {
    if (typeof rule?.create !== "function" || typeof rule.id !== "string" || !SEVERITIES.includes(rule.severity))
      throw new UsageError(
        `The rule ${show(rule?.id)} needs an id, a create function and a severity (${SEVERITIES.join(", ")}).`,
      );
    if (rule.rank !== undefined && !RANKS.includes(rule.rank))
      throw new UsageError(
        `The rule ${show(rule.id)} has the rank ${show(rule.rank)}. The ranks are ${RANKS.join(", ")}.`,
      );
    return { ...rule, isUsers: true, create: (context) => this.listenersOf(rule, context) };
  }

  /** Waits for asynchronous listeners, and throws if one of them did. */
  async settle(): Promise<void> {
    if (!(await comesTrue(() => this.pending === 0, LISTENER_MS, 1)))
      throw new UsageError(`A listener of one of your rules had not finished after ${showTime(LISTENER_MS)}.`);
    if (this.failure) throw this.failure;
  }

  private listenersOf(rule: Rule, context: RuleContext): Listeners {
    const report = (fault: Violation): void => {
      if (fault.severity !== undefined && !SEVERITIES.includes(fault.severity))
        throw new Error(`${show(fault.severity)} is not one of ${SEVERITIES.join(", ")}`);
      if (fault.rank !== undefined && !RANKS.includes(fault.rank))
        throw new Error(`${show(fault.rank)} is not one of ${RANKS.join(", ")}`);
      // The report is its caller's to change, so it holds no views.
      context.report({ ...fault, evidence: fault.evidence?.map((excerpt) => excerpt && { ...excerpt }) });
    };
    const conversation = readOnly(context.conversation);
    const listeners = this.guarded(rule, "create", () => rule.create({ ...context, conversation, report }))(context);
    if (!isObject(listeners) || listeners instanceof Promise)
      throw new UsageError(`${nameOf(rule)}: create must return an object of listeners, and not be async.`);
    return Object.fromEntries(
      Object.entries(listeners).map(([name, listener]) => {
        if (!SIGNALS.includes(name as keyof Signals))
          throw new UsageError(
            `${nameOf(rule)} has the listener ${show(name)}, which does not exist. The nearest is ${show(nearest(name, SIGNALS, false))}.`,
          );
        return [name, this.guarded(rule, `its listener ${show(name)}`, listener as Task, FLEETING.test(name))];
      }),
    );
  }

  /** The result runs for each rule and event, so it makes no object that it can do without. */
  private guarded(rule: Rule, part: string, task: Task, isFleeting = true): Task {
    const blame = (error: unknown): UsageError => {
      const advice = Object(error).name === "DataCloneError" ? CLONE_ADVICE : "";
      return new UsageError(`${nameOf(rule)} threw: ${reasonOf(error)} (in ${part})${advice}`, { cause: error });
    };
    const finished = (): void => void this.pending--;
    const failed = (error: unknown): void => {
      this.failure ??= blame(error);
      finished();
    };
    return (payload) => {
      // An event goes to all rules in turn.
      if (payload !== this.payload) {
        this.payload = payload;
        this.view = isFleeting ? readOnlyOnce(payload) : readOnly(payload);
      }
      try {
        const result = task(this.view);
        if (result instanceof Promise) {
          this.pending++;
          result.then(finished, failed);
        }
        return result;
      } catch (error) {
        throw blame(error);
      }
    };
  }
}

export function checkIds(noun: "rule" | "scenario", ids: string[]): void {
  ids.forEach((id, index) => {
    if (!isId(id)) throw new UsageError(`The ${noun} id ${show(id)} must have the form family/slug.`);
    if (ids.indexOf(id) < index) throw new UsageError(`Two ${noun}s have the id ${id}.`);
  });
}
