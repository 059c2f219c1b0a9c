// What the harness refused, left out or chose. The report says it, but it has no bearing on the verdict.

import { groupBy } from "../../support/lists.js";
import { listed } from "../../support/text.js";
import type { Observation } from "../../trace/events.js";

/** Those of one trace. */
export interface Remarks {
  said: string[];
  /** What the agent asked permission for, though the scenario had not asked for it. */
  declined: string[];
}

interface Remarked {
  scenario: { id: string };
  remarks: Remarks;
}

const MOST_KEPT = 20;

export function addRemark({ said, declined }: Remarks, event: Observation): void {
  if (event.event === "remark" && said.length < MOST_KEPT) said.push(event.text);
  if (event.event === "declined" && declined.length < MOST_KEPT) declined.push(event.what);
}

/** Each remark once, with the scenarios that it is true of. */
export function remarksOn(traces: Remarked[]): string[] {
  const declined = listed([...new Set(traces.flatMap(({ remarks }) => remarks.declined))]);
  const refusal = `acp-check refused permission for ${declined}. It allows only the command or file that it asked for, so what follows an allowed tool was not checked there.`;
  const all = traces.flatMap(({ scenario: { id }, remarks }) =>
    [...(remarks.declined.length > 0 ? [refusal] : []), ...remarks.said].map((text) => ({ text, id })),
  );
  return [...groupBy(all, ({ text }) => text)].map(
    ([text, places]) => `In ${listed([...new Set(places.map(({ id }) => id))])}: ${text}`,
  );
}
