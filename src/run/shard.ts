// Cuts a run into parts of about equal length, in the same way on every machine.
import { createHash } from "node:crypto";
import type { ScenarioInfo } from "../drive/scenario-info.js";
import { MEASURED_IN } from "../judge/appetite.js";
import { UsageError } from "../support/errors.js";
import { sumOf } from "../support/lists.js";
import { counted, show } from "../support/text.js";
import type { Shard } from "../trace/events.js";
import type { Part } from "./plan.js";

const weightOf = ({ weight = 1 }: ScenarioInfo): number => weight;

/** It shows what the agent can do, so each shard that has any of its client's scenarios begins with it. */
const openerOf = <Scenario extends ScenarioInfo>({ scenarios: [first] }: Part<Scenario>): Scenario | undefined =>
  first?.id === MEASURED_IN ? first : undefined;

function parseShard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard must be a part and the number of parts, such as 1/2 or 2/2; got ${show(text)}.`);
}

/**
 * For each part, the shard of each scenario. Each client and version costs a shard some starts of the agent, so the
 * shards take the parts in turn, and split only those that they must.
 */
function deal<Scenario extends ScenarioInfo>(parts: Part<Scenario>[], count: number): Map<Scenario, number>[] {
  const dealt = parts.map((part) =>
    part.scenarios.filter((one) => one !== openerOf(part) || part.scenarios.length === 1),
  );
  const each = sumOf(dealt.flat().map(weightOf)) / count;
  let from = 0;
  return dealt.map((scenarios) => {
    const to = from + sumOf(scenarios.map(weightOf));
    const room = Array.from({ length: count }, (_, at) => Math.min(to, (at + 1) * each) - Math.max(from, at * each));
    from = to;
    return new Map(
      scenarios
        .toSorted((a, b) => weightOf(b) - weightOf(a))
        .map((scenario) => {
          const at = room.indexOf(Math.max(...room));
          room[at] = (room[at] as number) - weightOf(scenario);
          return [scenario, at + 1];
        }),
    );
  });
}

/** For each part, the scenarios that this shard plays, with what their traces say of it. */
export function shardOf<Scenario extends ScenarioInfo>(parts: Part<Scenario>[], text: string): Map<Scenario, Shard>[] {
  const { index, count } = parseShard(text);
  const dealt = deal(parts, count);
  const owners = parts.map((part, at) => {
    const [own, opener] = [dealt[at] as Map<Scenario, number>, openerOf(part)];
    return opener ? new Map([[opener, Math.min(...own.values())], ...own]) : own;
  });
  const all = owners.flatMap((own) => [...own.values()]);
  if (new Set(all).size < count)
    throw new UsageError(`This run of ${counted(all.length, "scenario")} cannot fill ${count} shards. Use fewer.`);
  const whole = parts.map(({ client, version, scenarios }) => [client, version, scenarios.map(({ id }) => id)]);
  const plan = createHash("sha1").update(JSON.stringify(whole)).digest("hex").slice(0, 12);
  const shard = { index, count, plan, scenarios: all.filter((owner) => owner === index).length };
  const clients = new Set(
    parts.flatMap(({ client }, at) => ([...(owners[at]?.values() ?? [])].includes(index) ? client : [])),
  );
  return parts.map(
    (part, at) =>
      new Map(
        part.scenarios.flatMap((scenario): [Scenario, Shard][] => {
          if (owners[at]?.get(scenario) === index) return [[scenario, shard]];
          return scenario === openerOf(part) && clients.has(part.client)
            ? [[scenario, { ...shard, repeats: true }]]
            : [];
        }),
      ),
  );
}
