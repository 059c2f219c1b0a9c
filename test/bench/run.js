// Measures acp-check beside its yardsticks, in one run. docs/performance.md gives the method.
// Name parts to run only those. The real agents are measured where loopback is the only network.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { AGENTS, BIN, checkRealAgent, commandOf, configOf, whyNoRealAgents } from "../real-agents/agents.js";
import { gateway } from "./gateway.js";
import { alternating, here, median, node, odd, passing, report, reportRatio, scratch, usageOf } from "./measure.js";
import { RELEASE, releaseBin } from "./release.js";
import { scaling } from "./scaling.js";
import { viewer } from "./viewer.js";

const CHUNKS = 2_000_000;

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
  const toSpawn = (bin) => () => {
    const { startedAt } = node(bin, "--", "sh", "-c", 'date +%s%N > "$0"', stamp);
    return Number(readFileSync(stamp, "utf8")) / 1e6 - startedAt;
  };
  const load = (source) => () => passing("--input-type=module", "-e", source).wallMs;
  const execa = `import ${JSON.stringify(import.meta.resolve("execa"))}`;
  const [ours, old, withExeca, bare] = alternating(15, toSpawn(BIN), toSpawn(releaseBin()), load(execa), load("0"));
  const allowed = Math.round(old + withExeca - bare);
  report("Start to the agent's spawn", ours, "ms", allowed, `${RELEASE}: ${old.toFixed(0)} ms, and the rest is execa`);
}

function sample() {
  const agent = [process.execPath, here("../../dist/sample-agent.js"), "--model"];
  const seconds = (bin) => () => passing(bin, "--scripted-model", "--", ...agent).wallMs / 1000;
  reportRatio(
    `Default suite, sample agent, against ${RELEASE}`,
    alternating(3, seconds(BIN), seconds(releaseBin())),
    2,
    "s",
  );
}

function real() {
  const obstacle = whyNoRealAgents();
  if (obstacle) return console.log(`The real agents were left out. ${obstacle}`);
  for (const name of AGENTS) {
    // The release has no gateway, so both sides get its configs.
    const words = [
      "--config",
      configOf(name, join(releaseBin(), "../../fixtures/real-agents")),
      "--",
      ...commandOf(name),
    ];
    const seconds = (bin) => () => checkRealAgent(name, words, bin).seconds;
    reportRatio(
      `Default suite, ${name}, against ${RELEASE}`,
      alternating(1, seconds(BIN), seconds(releaseBin())),
      1.6,
      "s",
    );
  }
}

const PARTS = { flood, scaling, latency, start, viewer, gateway, sample, real };
const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(PARTS).join(", ")}.`);
console.log(`Node ${process.version}, ${availableParallelism()} cores`);
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]();
