// Start-up time, the delay of a first token and memory: measured in every run, and judged only against a budget.

import { appetiteIn } from "../session/footprints.js";
import type { Conversation } from "../session/types.js";
import { showMemory, showTime } from "../support/text.js";
import type { Appetite } from "../trace/events.js";

/** The first scenario of a whole run. */
export const MEASURED_IN = "turn/text";

interface Measure {
  field: keyof Appetite;
  /** In the config's `budgets`. */
  key: string;
  name: string;
  show(value: number): string;
  /** What a run must have for it to be measured. */
  needs: string;
}

export const MEASURES: Measure[] = [
  { field: "startupMs", key: "startup", name: "start-up", show: showTime, needs: "opens a session" },
  {
    field: "firstTokenMs",
    key: "firstToken",
    name: "first token",
    show: showTime,
    needs: "begins with a plain turn of the scripted model",
  },
  {
    field: "memoryBytes",
    key: "memory",
    name: "memory",
    show: showMemory,
    needs: "leaves the agent running, on Linux or macOS",
  },
];

export function appetiteOf(conversation: Conversation): Appetite {
  const measured = appetiteIn(conversation);
  return Object.fromEntries(
    MEASURES.flatMap(({ field }) => (measured[field] ? [[field, Math.round(measured[field].value)]] : [])),
  );
}

/** Several traces may have run alone, as one of each version does. A budget holds for each. */
export function greatestOf(appetites: Appetite[]): Appetite | undefined {
  const greatest = MEASURES.flatMap(({ field }) => {
    const values = appetites.flatMap((appetite) => appetite[field] ?? []);
    return values.length > 0 ? [[field, Math.max(...values)]] : [];
  });
  return greatest.length > 0 ? Object.fromEntries(greatest) : undefined;
}

export function unmeasuredIn(budgets: Appetite = {}, measured: Appetite = {}): string[] {
  return MEASURES.filter(({ field }) => budgets[field] !== undefined && measured[field] === undefined).map(
    ({ key, needs }) =>
      `budgets.${key} was not checked. It is measured only in a run's first scenario, such as ${MEASURED_IN}, and only if that ${needs}.`,
  );
}
