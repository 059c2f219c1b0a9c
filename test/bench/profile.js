// Where a default run's wall time and the agent's CPU go, by scenario and by kind. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./measure.js";

const KINDS = ["start", "session", "prompt", "wait"];
const TICKS_A_SECOND = 100;

const sumOf = (figures) => figures.reduce((sum, figure) => sum + Number(figure), 0);

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

const cpuOf = (stat, fields) =>
  sumOf(
    stat
      .split(") ")
      .at(-1)
      .split(" ")
      .slice(11, 11 + fields),
  ) / TICKS_A_SECOND;
const idleSeconds = () => sumOf(read("/proc/stat").split(/\s+/).slice(4, 6)) / TICKS_A_SECOND;

/** Each agent has a HOME of its own, which all that it starts inherits. A child's time passes to its parent. */
function cpuByHome() {
  const cpu = new Map();
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const home = /(?:^|\0)HOME=([^\0]*acp-check-[^\0]*)/.exec(read(`/proc/${pid}/environ`))?.[1];
    if (home) cpu.set(home, (cpu.get(home) ?? 0) + cpuOf(read(`/proc/${pid}/stat`), 4));
  }
  return cpu;
}

const kindOf = (method) =>
  ({ initialize: "start", authenticate: "start", "session/prompt": "prompt" })[method] ??
  (/^session\/(new|load|resume)$/.test(method) ? "session" : undefined);

function scenarioIn(path) {
  const [header, ...events] = read(path).trimEnd().split("\n").map(JSON.parse);
  const origin = statSync(path).mtimeMs - events.at(-1).t;
  const [open, spans] = [new Map(), []];
  for (const { t, from, line, process = 1 } of events.filter(({ line }) => line?.startsWith("{"))) {
    const { id, method } = JSON.parse(line);
    const key = `${process} ${id}`;
    if (from === "client" && kindOf(method)) open.set(key, { kind: kindOf(method), from: origin + t });
    const span = from === "agent" && !method && open.get(key);
    // A process that was passed on brings a copy of its handshake, which took no time.
    if (span && (span.kind !== "start" || origin + t - span.from > 5)) spans.push({ ...span, to: origin + t });
    if (span) open.delete(key);
  }
  const count = (kind) => spans.filter((span) => span.kind === kind).length;
  const none = () => Object.fromEntries(KINDS.map((kind) => [kind, 0]));
  return {
    id: header.scenario,
    home: events.find(({ home }) => home)?.home,
    from: origin,
    to: origin + events.at(-1).t,
    spans,
    counts: [events.filter(({ event }) => event === "spawn").length, count("session"), count("prompt")],
    wall: none(),
    cpu: none(),
  };
}

export async function profile(name, bin, words) {
  const traces = join(scratch, "profile");
  rmSync(traces, { recursive: true, force: true });
  const [startedAt, idleBefore, samples] = [Date.now(), idleSeconds(), []];
  const run = spawn(process.execPath, [bin, "--trace-dir", traces, ...words], { stdio: "ignore" });
  let ownCpu = 0;
  const sampler = setInterval(() => {
    samples.push({ at: Date.now(), cpu: cpuByHome() });
    ownCpu = Math.max(ownCpu, cpuOf(read(`/proc/${run.pid}/stat`), 2));
  }, 100);
  await once(run, "exit");
  clearInterval(sampler);
  const [seconds, idle] = [(Date.now() - startedAt) / 1000, idleSeconds() - idleBefore];

  const scenarios = readdirSync(traces)
    .map((file) => scenarioIn(join(traces, file)))
    .filter(({ home }) => home)
    .sort((a, b) => a.from - b.from);
  for (const [index, { at, cpu }] of samples.slice(1).entries()) {
    const before = samples[index];
    const time = (at + before.at) / 2;
    for (const scenario of scenarios.filter(({ from, to }) => from <= time && time < to)) {
      const kind = scenario.spans.find(({ from, to }) => from <= time && time < to)?.kind ?? "wait";
      scenario.wall[kind] += (at - before.at) / 1000;
      scenario.cpu[kind] += Math.max(0, (cpu.get(scenario.home) ?? 0) - (before.cpu.get(scenario.home) ?? 0));
    }
  }
  const figuresOf = ({ counts, wall, cpu }) => [...counts, ...Object.values(wall), ...Object.values(cpu)];
  const row = (label, cells) => console.log(label.padEnd(28) + cells.map((cell) => cell.padStart(8)).join(""));
  const shown = (figures) => figures.map((figure, index) => figure.toFixed(index < 3 ? 0 : 1));
  console.log(
    `\n${name}: ${seconds.toFixed(1)} s; cores idle for ${idle.toFixed(1)} s; our CPU ${ownCpu.toFixed(1)} s`,
  );
  row("", ["", "", "", "", "", "wall", "", "", "", "CPU"]);
  row("", ["from", "to", "starts", "opens", "prompts", ...KINDS, ...KINDS]);
  for (const scenario of scenarios) {
    const times = [scenario.from, scenario.to].map((time) => ((time - startedAt) / 1000).toFixed(1));
    row(scenario.id, [...times, ...shown(figuresOf(scenario))]);
  }
  const all = scenarios.map(figuresOf);
  row("all", ["", "", ...shown(all[0].map((_, index) => sumOf(all.map((figures) => figures[index]))))]);
}
