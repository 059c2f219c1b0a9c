// Measures acp-check beside its yardsticks, in one run. docs/performance.md gives the method.
// Name parts to run only those, and add --against <commit> to compare times with that commit's.
// The real agents are measured where loopback is the only network, and --agent <name> chooses among them.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { AGENTS, BIN, checkRealAgent, commandOf, configOf, whyNoRealAgents } from "../real-agents/agents.js";
import { binAt } from "./commit.js";
import { gateway } from "./gateway.js";
import { interfaces } from "./interfaces.js";
import { alternating, here, median, node, odd, passing, report, reportRatio, scratch, usageOf } from "./measure.js";
import { ownRules } from "./own-rules.js";
import { profile } from "./profile.js";
import { scaling } from "./scaling.js";
import { viewer } from "./viewer.js";
import { watch } from "./watch.js";
import { workbench } from "./workbench.js";

const CHUNKS = 2_000_000;
const {
  positionals: named,
  values: { against, agent },
} = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" }, agent: { type: "string", multiple: true } },
});

/** Shows a time, beside the other commit's if one was given. */
function compare(measure, times, timeOf, unit, target) {
  const medians = alternating(times, ...[BIN, ...(against ? [binAt(against)] : [])].map((bin) => () => timeOf(bin)));
  if (against) reportRatio(`${measure}, against ${against}`, medians, target, unit);
  else report(measure, medians[0], unit);
}

function flood() {
  const peaks = [];
  const turn = (...flags) => usageOf(BIN, "--only", "turn/text", "--timeout", "5m", ...flags, ...odd("chunks", CHUNKS));
  const ours = () => {
    const { cpuMs, peakMb } = turn();
    peaks.push(peakMb);
    return cpuMs;
  };
  const floor = () => usageOf(here("floor-client.js"), ...odd("chunks", CHUNKS)).cpuMs;
  reportRatio("CPU for 2,000,000 chunks, against split-and-parse", alternating(5, ours, floor), 2.5);
  report("Peak memory there", Math.max(...peaks), "MB", 120);
  const inV2 = odd("chunks", CHUNKS, "v2");
  const oursInV2 = () => usageOf(BIN, "--protocol", "2", "--only", "turn/text", "--timeout", "5m", ...inV2).cpuMs;
  const floorInV2 = () => usageOf(here("floor-client.js"), ...inV2).cpuMs;
  reportRatio("The same in v2", alternating(5, oursInV2, floorInV2), 2.5);
  turn("--trace-dir", "traces");
  const floorOfLint = () => usageOf(here("floor-lint.js"), "traces/turn.text.ndjson").cpuMs;
  const lint = () => usageOf(BIN, "lint", "traces").cpuMs;
  reportRatio("CPU to lint that trace, against read-and-parse", alternating(5, lint, floorOfLint), 2.5);
  report("Peak memory to lint that trace", usageOf(BIN, "lint", "traces").peakMb, "MB", 120);
}

function latency() {
  const delayMs = 200;
  const flags = ["--only", "cancel/mid-stream", "--repeat", "15", "--json", "-"];
  const { stdout } = node(BIN, ...flags, ...odd("cancels-after", delayMs));
  const errors = JSON.parse(stdout).cancellations.map(({ latencyMs }) => Math.abs(latencyMs - delayMs));
  const spread = `most ${Math.max(...errors).toFixed(1)} ms in ${errors.length} trials`;
  report("Error in a cancel latency, median", median(errors), "ms", 2, spread);
}

function start() {
  const stamp = join(scratch, "spawned");
  const toSpawn = (bin) => {
    const { startedAt } = node(bin, "--", "sh", "-c", 'date +%s%N > "$0"', stamp);
    return Number(readFileSync(stamp, "utf8")) / 1e6 - startedAt;
  };
  compare("Start to the agent's spawn", 15, toSpawn, "ms");
}

const ON_SAMPLE = ["--scripted-model", "--", process.execPath, here("../../dist/sample-agent.js"), "--model"];
const onSample = (bin, ...flags) => passing(bin, ...flags, ...ON_SAMPLE).wallMs / 1000;

/** Both sides get the older commit's config, since that sets how much the agent does, as in its retries and titles. */
function wordsFor(name) {
  const folder = against && join(binAt(against), "../../fixtures/real-agents");
  return ["--config", configOf(name, folder), "--", ...commandOf(name)];
}

function realAgents() {
  const obstacle = whyNoRealAgents();
  if (obstacle) console.log(`The real agents were left out. ${obstacle}`);
  return obstacle ? [] : (agent ?? AGENTS);
}

const sample = () => compare("Default suite, sample agent", 3, onSample, "s", 0.6);

function real() {
  for (const name of realAgents())
    compare(`Default suite, ${name}`, 3, (bin) => checkRealAgent(name, wordsFor(name), bin).seconds, "s", 0.6);
}

/** Each shard has the machine to itself, as it would have its own. */
function shards() {
  const compareShards = (name, times, secondsOf) => {
    const sides = [[], ["--shard", "1/2"], ["--shard", "2/2"]].map((flags) => () => secondsOf(flags));
    const [whole, ...parts] = alternating(times, ...sides);
    reportRatio(`The longer of two shards, ${name}`, [Math.max(...parts), whole], 0.65, "s");
  };
  compareShards("sample agent", 3, (flags) => onSample(BIN, ...flags));
  for (const name of realAgents())
    compareShards(name, 1, (flags) => checkRealAgent(name, [...flags, ...wordsFor(name)]).seconds);
}

async function profiles() {
  await profile("The sample agent", BIN, ON_SAMPLE);
  for (const name of realAgents()) await profile(name, BIN, wordsFor(name));
}

/** All clients against Desktop alone, on the sample agent and, where they can run, the real ones. */
function clients() {
  const sides = ["all", "desktop"].map((client) => ["--client", client]);
  const ofSample = sides.map((flags) => () => passing(BIN, "demo", ...flags).wallMs / 1000);
  reportRatio("All clients against Desktop, sample agent", alternating(3, ...ofSample), 2, "s");
  for (const name of realAgents()) {
    const seconds = sides.map((flags) => checkRealAgent(name, [...flags, "--config", configOf(name)]).seconds);
    reportRatio(`All clients against Desktop, ${name}`, seconds, 2, "s");
  }
}

const PARTS = {
  flood,
  "own-rules": ownRules,
  scaling,
  latency,
  start,
  viewer,
  workbench,
  gateway,
  sample,
  clients,
  real,
  shards,
  watch,
  interfaces,
  profile: profiles,
};
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(PARTS).join(", ")}.`);
console.log(`Node ${process.version}, ${availableParallelism()} cores`);
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]();
