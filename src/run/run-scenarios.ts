import { asClient } from "../client/profiles/names.js";
import type { Scenario } from "../drive/scenario.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Report } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import type { CheckOptions } from "./options.js";
import { type Part, partsOf } from "./plan.js";
import { playPart } from "./play-part.js";
import { type PlaceInRun, Run, type RunExtras } from "./run.js";
import { withServices } from "./services.js";
import { shardOf } from "./shard.js";
import { snapshotFor } from "./snapshot/open.js";
import { tracePath } from "./trace-dir.js";

/** Runs scenarios against an agent, as each client and in each version that was asked for, and reports. */
export async function runScenarios(
  scenarios: readonly Scenario[],
  options: CheckOptions,
  extras: RunExtras = {},
): Promise<Report> {
  const [parts, snapshot] = [placed(partsOf(scenarios, options), options), await snapshotFor(options)];
  return withServices(options, (served) => runParts(parts, served, { ...extras, snapshot }));
}

type PlacedPart = Part<Scenario> & { places: Map<Scenario, PlaceInRun> };

/** The scenarios to play, each with its place in the whole run. */
function placed(parts: Part<Scenario>[], { shard }: CheckOptions): PlacedPart[] {
  const shares = shard === undefined ? undefined : shardOf(parts, shard);
  let order = 0;
  return parts.flatMap((part, at) => {
    const places = new Map(part.scenarios.map((one) => [one, { order: order++, shard: shares?.[at]?.get(one) }]));
    const scenarios = part.scenarios.filter((one) => !shares || places.get(one)?.shard);
    return scenarios.length > 0 ? { ...part, scenarios, places } : [];
  });
}

async function runParts(parts: PlacedPart[], options: CheckOptions, extras: RunExtras): Promise<Report> {
  const run = new Run(options, extras);
  try {
    const { traceDir } = options;
    const planned = parts.flatMap(({ client, version, scenarios, places }) =>
      scenarios.map((one) => ({ scenario: one.id, client, protocolVersion: version, shard: places.get(one)?.shard })),
    );
    if (traceDir !== undefined) for (const header of planned) tracePath(traceDir, header);
    const labels = planned.map(({ scenario, client, protocolVersion }) =>
      labelOf(asClient(scenario, client), protocolVersion),
    );
    for (const observer of extras.observers ?? []) observer.planned?.(labels);
    const results: TraceResult[] = [];
    for (const part of parts) {
      run.turnTo(part);
      results.push(...(await playPart(run, part.scenarios, (scenario) => part.places.get(scenario) as PlaceInRun)));
    }
    return run.report(results);
  } finally {
    await run.close();
  }
}
