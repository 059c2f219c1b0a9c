// Measures how many small automatic changes to an agent fail a run against its snapshot.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { copyAgent, readAgent } from "./agent.js";
import { applied, changesIn, diffOf, parses, shuffled } from "./changes.js";
import { Checker, readConfig } from "./checker.js";
import { cheapAndRichFirst, readCoverage, signOf, withProbes } from "./coverage.js";
import { checkLabels, outcomeLine, summaryOf } from "./summary.js";
import { Trials } from "./trial.js";

const ROOT = resolve(import.meta.dirname, "../..");
const MUTANTS_PER_CONTROL = 50;

function number(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

function readFlags(words) {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const program = new Command("npm run mutants --")
    .usage("[options] [agent] [-- its arguments]")
    .argument("[agent]", "a Node agent of one file, or its folder (default: the sample agent's code for v1)")
    .option("--seed <n>", "which sample to take", number, 1)
    .option("--count <n>", "how many mutants", number, 100)
    .option("--out <dir>", "for results.json, from which a run resumes (default: .cache/mutants)")
    .option("--config <file>", "the agent's config, with its scenario files and baseline")
    .option("--entry <file>", "the file of the folder that starts the agent (default: main, index or agent)")
    .option("--exclude <glob>", "change nothing in these files; repeatable", (glob, earlier = []) => [...earlier, glob])
    .option("--leave-out <regex>", "nor in lines that match, nor in the branches and functions that those open")
    .option("--only <ids>", "run these again, with commas between them")
    .option("--survivors", "run again those that were not caught, and are not labelled invisible")
    .option("--labels <file>", "says which survivors are visible (default: labels.json beside the results)")
    .option("--jobs <n>", "runs at work at one time (default: one more than there are cores)", number)
    .option("--list", "show the sample, and run nothing")
    .parse(words.slice(0, end), { from: "user" });
  const [path] = program.args;
  const { exclude = [], out = join(ROOT, ".cache/mutants"), ...flags } = program.opts();
  const args = words.slice(end + 1);
  if (path) return { ...flags, out, path, args, exclude };
  const sample = { path: join(ROOT, "fixtures/sample-agent"), args: ["--model", ...args] };
  return { ...flags, out, ...sample, exclude: ["v2/**", ...exclude] };
}

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);

/** Writes the unchanged agent's snapshot, while a copy with probes shows what each scenario reaches. */
async function prepare(checker, agent, changes, scratch, out) {
  const [snapshot, log] = [resolve(out, "acp-snapshot.yaml"), join(scratch, "probes.log")];
  const probed = [...agent.sources].map(([file, source]) => {
    const own = changes.filter((change) => change.file === file);
    return [file, withProbes(source, own, log)];
  });
  const unchanged = await copyAgent(agent, join(scratch, "unchanged"));
  const watched = await copyAgent(agent, join(scratch, "probed"), new Map(probed));
  rmSync(snapshot, { force: true });
  const [written, covered] = await Promise.all([
    checker.check(unchanged, { snapshot }, [], ["--update-snapshot"]),
    // Some scenarios are played only where there is a snapshot.
    checker.check(watched, { snapshot: join(scratch, "probed.yaml") }, [], ["--update-snapshot"]),
  ]);
  const compared = () => checker.lint(unchanged, { snapshot }, [covered.traceDir]);
  for (const run of [written, covered, written.exitCode === 0 && (await compared())])
    if (run.exitCode !== 0) throw new Error(`The unchanged agent must pass, and did not:\n${run.output}`);
  const scenarios = cheapAndRichFirst(readCoverage(covered.traceDir, log, covered.report));
  return new Trials(checker, unchanged, snapshot, scenarios, covered.report.findings);
}

async function tryMutant(trials, agent, change, scratch) {
  const { id, file, line, kind } = change;
  const source = agent.sources.get(file);
  const reaching = trials.scenarios.filter(({ signs }) => signs.has(signOf(change)));
  const known = { id, file, line, kind, diff: diffOf(source, change), reachedIn: reaching.length };
  if (reaching.length === 0) return { ...known, outcome: "survived" };
  const [place, start] = [join(scratch, id), performance.now()];
  const mutant = await copyAgent(agent, place, new Map([[file, applied(source, change)]]));
  const found = await trials.judge(mutant, reaching);
  rmSync(place, { recursive: true, force: true, maxRetries: 3 });
  return { ...known, ...found, seconds: Math.round((performance.now() - start) / 100) / 10 };
}

function sampleOf(agent, changes, { seed, count }) {
  const sample = [];
  for (const change of shuffled(changes, seed))
    if (sample.length < count && parses(change.file, applied(agent.sources.get(change.file), change)))
      sample.push(change);
  return sample;
}

async function measure(flags) {
  const agent = readAgent(flags.path, flags);
  const leaveOut = flags.leaveOut === undefined ? undefined : new RegExp(flags.leaveOut);
  const changes = [...agent.sources].flatMap(([file, source]) => changesIn(file, source, leaveOut));
  const sample = sampleOf(agent, changes, flags);
  if (!flags.only) console.log(`${sample.length} of ${changes.length} possible changes, by seed ${flags.seed}.`);
  if (flags.list) {
    for (const change of sample)
      console.log(`${change.id} ${change.file}:${change.line}\n${diffOf(agent.sources.get(change.file), change)}`);
    return;
  }

  const path = join(flags.out, "results.json");
  const about = { agent: resolve(flags.path), args: agent.args };
  const stored = readJson(path) ?? { ...about, controls: [], mutants: {} };
  if (JSON.stringify([stored.agent, stored.args]) !== JSON.stringify(Object.values(about)))
    throw new Error(`${path} is about another agent. Give --out another folder.`);
  const labels = checkLabels(readJson(flags.labels ?? join(flags.out, "labels.json")) ?? {});
  const save = () => {
    writeFileSync(`${path}.tmp`, JSON.stringify(stored, null, 2));
    renameSync(`${path}.tmp`, path);
  };
  const isOpen = ({ id }) => stored.mutants[id]?.outcome !== "caught" && labels[id]?.label !== "invisible";
  const due =
    flags.only?.split(",").map((wanted) => {
      const change = changes.find(({ id }) => id === wanted);
      if (!change) throw new Error(`The agent has no mutant ${wanted}.`);
      return change;
    }) ?? sample.filter((change) => !stored.mutants[change.id] || (flags.survivors && isOpen(change)));

  if (due.length > 0) {
    const checker = new Checker(readConfig(flags.config), flags.jobs);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => checker.stop());
    mkdirSync(flags.out, { recursive: true });
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mutants-")));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
    const trials = await prepare(checker, agent, changes, scratch, flags.out);
    const control = async () => {
      stored.controls.push(await trials.control());
      save();
    };
    let done = 0;
    const taskFor = (change) => async () => {
      const result = await tryMutant(trials, agent, change, scratch);
      stored.mutants[change.id] = {
        ...result,
        firstOutcome: stored.mutants[change.id]?.firstOutcome ?? result.outcome,
      };
      save();
      console.error(`${++done}/${due.length} ${outcomeLine(result)}`);
    };
    const isControlled = (index) => index % MUTANTS_PER_CONTROL === 0 && !flags.only;
    await checker.overlapping(
      due.flatMap((change, index) => [taskFor(change), ...(isControlled(index) ? [control] : [])]),
    );
  }
  const results = (flags.only ? due : sample).map(({ id }) => stored.mutants[id]);
  console.log(summaryOf(results, stored.controls, labels).join("\n"));
}

// npm runs a script in the package's folder, and the paths are from where it was called.
process.chdir(process.env.INIT_CWD ?? ".");
await measure(readFlags(process.argv.slice(2))).catch((error) => {
  console.error(error.name === "AbortError" ? "Stopped. The same command goes on from here." : error.message);
  process.exitCode = 2;
});
