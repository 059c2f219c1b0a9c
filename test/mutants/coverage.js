// Which scenarios come to the code that a change would alter, and in which order they are best played.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "./changes.js";

const siteOf = ({ file, probe }) => digestOf(file, probe).slice(0, 12);

/** The line that a probe writes once this change would have mattered. */
export const signOf = (change) => `${siteOf(change)} ${change.when ?? "run"}`;

/** Each sign is written at once, since the agent may be killed. An agent's HOME tells which scenario it is in. */
const probeFunction = (log) => `
function __probe(site) {
  const note = (sign) => {
    const noted = (globalThis.__probed ??= new Set());
    if (noted.has(sign)) return;
    noted.add(sign);
    process.getBuiltinModule("node:fs").appendFileSync(${JSON.stringify(log)}, sign + "\\t" + process.env.HOME + "\\n");
  };
  note(site + " run");
  return (value) => (note(site + " " + Boolean(value)), value);
}
`;

/** The file with a probe for each of its changes. They write to `log`. */
export function withProbes(source, changes, log) {
  const probes = new Map(changes.map((change) => [siteOf(change), change.probe]));
  const insertions = [...probes].flatMap(([site, { start, end, isStatement }]) => {
    const size = end - start + (isStatement ? 0.5 : 0);
    const [open, close] = isStatement ? [`{__probe("${site}");`, "}"] : [` __probe("${site}")((`, "))"];
    // At one place, what ends comes first, from the inside out, and then what begins, from the outside in.
    return [
      { at: start, order: 2 * source.length - size, text: open },
      { at: end, order: size - source.length, text: close },
    ];
  });
  insertions.sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map(({ at, text }, index) => source.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return pieces.join("") + source.slice(insertions.at(-1)?.at ?? 0) + probeFunction(log);
}

const linesOf = (path) => (existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : []);

/** For each scenario of a run with probes: its traces, the time that it took, and the signs that it gave. */
export function readCoverage(traceDir, log, report) {
  const scenarios = new Map(report.scenarios.map(({ id }) => [id, { id, ms: 0, traces: [], signs: new Set() }]));
  for (const { id, durationMs } of report.scenarios) scenarios.get(id).ms += durationMs;
  const owners = new Map();
  for (const name of readdirSync(traceDir)) {
    const [header, ...events] = linesOf(join(traceDir, name)).map((line) => JSON.parse(line));
    const scenario = scenarios.get(header.scenario);
    scenario?.traces.push(join(traceDir, name));
    for (const { event, home } of scenario ? events : [])
      if (event === "spawn") owners.set(home, [...(owners.get(home) ?? []), scenario]);
  }
  const started = new Set([...owners.values()].flat());
  // A process with no trace, such as one of the search for a setting that asks, may bear on any scenario.
  for (const [sign, home] of linesOf(log).map((line) => line.split("\t")))
    for (const { signs } of owners.get(home) ?? started) signs.add(sign);
  return [...scenarios.values()].map((scenario) => ({ ...scenario, starts: started.has(scenario) }));
}

/** The first stays first, since the rest depend on it. Then those that run the most new code for their time. */
export function cheapAndRichFirst([first, ...rest]) {
  const order = [first];
  const left = rest.toSorted((a, b) => a.ms - b.ms);
  const longest = left.splice(-1);
  const covered = new Set(first.signs);
  const worthOf = ({ signs, ms }) => (1 + [...signs].filter((sign) => !covered.has(sign)).length) / (ms + 500);
  while (left.length > 0) {
    const worths = left.map(worthOf);
    const [best] = left.splice(worths.indexOf(Math.max(...worths)), 1);
    order.push(best);
    for (const sign of best.signs) covered.add(sign);
  }
  return [...order, ...longest];
}
