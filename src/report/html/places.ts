import type { Report } from "../../judge/results.js";
import { labelOf, type ProtocolVersion } from "../../protocol/versions.js";
import type { Place } from "./viewer/data.js";

export type Locate = (scenario: string, version: ProtocolVersion | undefined, event?: number) => Place | undefined;

/** Finds a scenario among a report's. A recording can hold both versions, but is listed under one. */
export function locating({ scenarios }: Report): Locate {
  const byId = new Map(scenarios.map(({ id }, index) => [id, index]));
  const byLabel = new Map(scenarios.map(({ id, protocolVersion }, index) => [labelOf(id, protocolVersion), index]));
  return (scenario, version, event) => {
    const conversation = byLabel.get(labelOf(scenario, version)) ?? byId.get(scenario);
    return conversation === undefined ? undefined : { conversation, event };
  };
}
