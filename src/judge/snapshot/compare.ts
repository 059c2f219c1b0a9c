// Holds what a run saw against the accepted facts. What the run did not see is neither compared nor replaced.
import { asClient, CLIENT_NAMES } from "../../client/profiles/names.js";
import { labelOf, VERSIONS } from "../../protocol/versions.js";
import type { Excerpt } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import { clientOf } from "../clients.js";
import { isUnexplained, obstacleOf } from "../diagnosis/inconclusive.js";
import { isRepeatable } from "../engine/baseline-changes.js";
import type { TraceResult } from "../engine/trace-result.js";
import { reportedIn } from "../verdict.js";
import { type Difference, differencesOf } from "./differences.js";
import { CONVERSATIONS, type Facts, PARTS, type Sighting } from "./facts.js";
import { memberDifferences } from "./members.js";
import { countFacts, factsAt, type Part, rootOf, sortedKeys, type Tree, withFacts } from "./tree.js";

/** A difference, with a path from the top of the file. */
export interface Change extends Difference, Part {
  /** The one that shows it. What is gone from a run as a whole has none. */
  trace?: TraceResult;
  /** An accepted member that a new one may have replaced, for all that a part of a run can tell. */
  nearest?: Facts;
  evidence(): Excerpt[];
}

export interface Comparison {
  changes: Change[];
  /** The accepted facts, with what was seen in their place. */
  updated: Tree;
  /** How many facts were seen. */
  facts: number;
  /** How many members it did not see and cannot call gone, for want of these conversations. */
  unjudged: { members: number; conversations: string[] };
  /** The traces that showed any. */
  witnesses: Set<TraceResult>;
}

/** Gives facts as a file may hold them. */
export type Clean = <Value>(facts: Value) => Value;

/** What the run knows to be at one place. */
interface Place {
  facts: Facts | undefined;
  path: string[];
  changes: Change[];
  /** How many of its facts were seen, if not all. */
  seenFacts?: number;
  /** How many of its members the run did not see, and cannot call gone. */
  unjudged?: number;
}

/**
 * A recording, or a conversation that is another in each run, has nothing to hold still. One that leaves its run
 * inconclusive may show the machine or the set-up, and not the agent.
 */
const isWitness = ({ seen, header, scenario, isPartlyUnread, doubts }: TraceResult): boolean =>
  !doubts.some(isUnexplained) &&
  seen !== undefined &&
  header?.scenario !== undefined &&
  isRepeatable(header.scenario) &&
  scenario.status !== "interrupted" &&
  !isPartlyUnread;

const PARTS_OF_FILE: Part[] = CLIENT_NAMES.flatMap((client) =>
  VERSIONS.flatMap((version) => (version === 1 || client === "desktop" ? { version, client } : [])),
);

export const isIn = ({ version, client }: Part, trace: TraceResult): boolean =>
  trace.versions[0] === version && clientOf(trace) === client;

/** Takes all of a run's traces, or any of them. */
export function compare(accepted: Tree, traces: TraceResult[], clean: Clean = (facts) => facts): Comparison {
  const { kept, lacking } = reportedIn(traces);
  // An agent that could not log in, say, has not changed in every scenario.
  const witnesses = PARTS_OF_FILE.map((part) => kept.filter((trace) => isIn(part, trace))).flatMap((own) =>
    obstacleOf(own) ? [] : own.filter(isWitness),
  );
  const existing = traces.findLast(({ header }) => header?.existing)?.header?.existing;
  const played = new Set(traces.map(({ header }) => header?.scenario));
  const exists = (id: string): boolean => !existing || existing.includes(id) || played.has(id);
  const wanting: string[] = [];
  const places = PARTS_OF_FILE.flatMap(({ version, client }) => {
    const part = new AcceptedPart(accepted, { version, client }, clean);
    const own = witnesses.filter((trace) => isIn({ version, client }, trace));
    if (version === lacking && client === "desktop") return PARTS.map((name) => part.gone([name]));
    if (own.length === 0) return [];
    const left = part.conversations.filter(exists);
    const deleted = part.conversations.filter((id) => !exists(id));
    const ended = new Set(own.filter(ranToItsEnd).map(({ header }) => header?.scenario));
    const unended = left.filter((id) => !ended.has(id));
    wanting.push(...unended.map((id) => labelOf(asClient(id, client), version)));
    return [
      ...own.flatMap((trace) => trace.seen?.sightings.map((sighting) => part.sighted(sighting, trace)) ?? []),
      ...part.lists(own, left.length > 0 && unended.length === 0),
      ...deleted.map((id) => part.gone([CONVERSATIONS, id])),
    ];
  });
  const updated = places.reduce<Facts | undefined>((tree, { path, facts }) => withFacts(tree, path, facts), accepted);
  return {
    changes: places.flatMap(({ changes }) => changes),
    updated: (updated ?? {}) as Tree,
    facts: places.reduce((sum, { facts, seenFacts }) => sum + (seenFacts ?? countFacts(facts)), 0),
    unjudged: { members: places.reduce((sum, { unjudged = 0 }) => sum + unjudged, 0), conversations: wanting },
    witnesses: new Set(
      witnesses.filter(({ seen }) => seen?.members.length || seen?.sightings.some(({ facts }) => facts !== undefined)),
    ),
  };
}

/** One that does not apply has ended too, and says so. */
const ranToItsEnd = ({ cutShort, seen }: TraceResult): boolean =>
  !cutShort && seen?.sightings.some(({ path }) => path[0] === CONVERSATIONS) === true;

/** The accepted facts of one client, in one version of the protocol. */
class AcceptedPart {
  private readonly root: string[];

  constructor(
    private readonly accepted: Tree,
    private readonly part: Part,
    private readonly clean: Clean,
  ) {
    this.root = rootOf(part);
  }

  get conversations(): string[] {
    return sortedKeys(factsAt(this.accepted, [...this.root, CONVERSATIONS]));
  }

  gone(path: string[]): Place {
    return this.sighted({ path, facts: undefined, evidence: () => [] });
  }

  sighted(sighting: Sighting, trace?: TraceResult): Place {
    const [path, facts] = [this.pathTo(sighting.path), this.clean(sighting.facts)];
    const changes = differencesOf(factsAt(this.accepted, path), facts, path).map((difference) => ({
      ...difference,
      ...this.part,
      trace,
      evidence: () => sighting.evidence(difference.seenPath.slice(path.length)),
    }));
    return { path, facts, changes };
  }

  /** The lists that many traces add to. With `isWhole`, what none of them saw is gone. */
  lists(traces: TraceResult[], isWhole: boolean): Place[] {
    const members = traces.flatMap(
      (trace) =>
        trace.seen?.members.map(({ path, member, at }) => ({
          trace,
          at,
          path: this.pathTo(path),
          member: this.clean(member),
        })) ?? [],
    );
    const byPath = groupBy(members, ({ path }) => JSON.stringify(path));
    for (const path of this.unsighted(traces))
      if (!byPath.has(JSON.stringify(path))) byPath.set(JSON.stringify(path), []);
    return [...byPath].map(([key, found]) => {
      const path: string[] = JSON.parse(key);
      const was = [factsAt(this.accepted, path) ?? []].flat();
      const seen = groupBy(found, ({ member }) => member);
      const changes = memberDifferences(was, [...seen.keys()], isWhole).flatMap(({ index, was, now, nearest }) => {
        const place = [...path, index];
        const change = { path: place, seenPath: place, was, now, nearest, ...this.part, evidence: () => [] };
        const sightings = now === undefined ? undefined : seen.get(now);
        return sightings?.map(({ trace, at }): Change => ({ ...change, trace, evidence: () => [at] })) ?? change;
      });
      const all = [...new Set([...(isWhole ? [] : was), ...seen.keys()])].sort();
      const unjudged = isWhole ? 0 : all.length - seen.size;
      return { path, facts: all.length > 0 ? all : undefined, seenFacts: seen.size, unjudged, changes };
    });
  }

  private pathTo(path: string[]): string[] {
    return [...this.root, ...(path[0] === CONVERSATIONS ? path : this.clean(path))];
  }

  /** The accepted lists outside the conversations that no trace saw whole. Each may have lost its last member. */
  private unsighted(traces: TraceResult[]): string[][] {
    const sighted = new Set(
      traces.flatMap(({ seen }) => seen?.sightings.map(({ path }) => JSON.stringify(this.pathTo(path))) ?? []),
    );
    const listsAt = (path: string[]): string[][] => {
      const facts = factsAt(this.accepted, path);
      if (sighted.has(JSON.stringify(path))) return [];
      return Array.isArray(facts) ? [path] : sortedKeys(facts).flatMap((key) => listsAt([...path, key]));
    };
    return PARTS.filter((name) => name !== CONVERSATIONS).flatMap((name) => listsAt([...this.root, name]));
  }
}
