import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type Resource, Series, steadyGrowthIn } from "../../session/growth.js";
import { PATIENCE } from "../../session/patience.js";
import type { Footprint } from "../../session/types.js";
import { showMemory, showTime } from "../../support/text.js";

const WORDS: Record<Resource, { name: string; verb: string; show(value: number): string }> = {
  processes: { name: "processes", verb: "End the processes that you start", show: String },
  descriptors: { name: "descriptors", verb: "Close the files, pipes and sockets that you open", show: String },
  memoryBytes: { name: "memory", verb: "Let go of what you keep in memory", show: showMemory },
};

function faultOf(resource: Resource, series: Footprint[], latest: Footprint): Violation {
  const { name, verb, show } = WORDS[resource];
  const [first, last] = [series[0], series.at(-1)] as [Footprint, Footprint];
  const [each, over] =
    first.after === "turn"
      ? ["turn", `${last.turns - first.turns} finished turns of one session`]
      : ["session", `${last.sessions - first.sessions} sessions that were opened and closed`];
  const values = series.map((look) => show(look[resource] ?? 0));
  // Idle connections time out, and garbage is collected, in their own good time.
  const mayBeIdle =
    resource === "descriptors" && 2 * (latest.connections ?? 0) >= (last[resource] ?? 0) - (first[resource] ?? 0);
  return {
    subject: `${name} per ${each}`,
    severity: mayBeIdle || resource === "memoryBytes" ? "note" : undefined,
    message: `The agent's ${name} grew steadily over ${over}: ${values.join(", ")}, and still ${show(latest[resource] ?? 0)} after ${showTime(PATIENCE.freeing)}.${mayBeIdle ? ` It has ${latest.connections} connections open.` : ""}`,
    fix:
      each === "turn"
        ? `${verb} for a turn when that ends, also if it is cancelled.`
        : `${verb} for a session, its MCP servers included, when you get session/close.`,
    evidence: [first.at, last.at, latest.at],
  };
}

export default defineRule({
  id: "process/growth",
  severity: "warning",
  summary: "The agent's processes, descriptors and memory do not grow with each finished turn or closed session",
  harm: "The longer the user keeps the editor open, the more of the machine the agent takes, until something fails.",
  rank: "nuisance",
  fix: "Free what a turn holds when it ends, and what a session holds when it is closed.",
  source: spec("session-setup"),
  unexercised: "no process was looked at over many turns or closed sessions, or this system cannot show what it holds",
  isIntermittent: true,
  create: ({ report, pass }) => ({
    process({ footprints }) {
      const looks = new Series();
      for (const [index, look] of footprints.entries()) {
        const series = looks.add(look);
        if (!series || look.processes === undefined) continue;
        const next = footprints[index + 1];
        const latest = next?.after === "wait" ? next : look;
        const resource = steadyGrowthIn(series, latest);
        if (!resource && latest.processes !== undefined) pass();
        else if (resource && latest !== look) report(faultOf(resource, series, latest));
      }
    },
  }),
});
