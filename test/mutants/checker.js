// Runs acp-check on copies of an agent, each in a place of its own, and as many at once as the machine has room for.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { execa } from "execa";
import { parse } from "jsonc-parser";

/** Each process may write a file of 512 MB, and work for five minutes. */
const LIMITED = ["sh", "-c", 'ulimit -f 1048576; ulimit -t 300; exec "$@"', "sh"];
const LONGEST_RUN_MS = 600_000;
/** A run whose checker worked less than this in each of the last seconds is only waiting. */
const WAITING = { cpuMs: 40, seconds: 2 };

/** What of a config says how to check, with its paths made absolute. Its outputs and its command are left out. */
export function readConfig(path) {
  if (path === undefined) return {};
  const errors = [];
  const config = parse(readFileSync(path, "utf8"), errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error(`${path} is not JSON.`);
  const whole = (part) => resolve(dirname(path), part);
  for (const key of ["scenarios", "modules"]) config[key] &&= [config[key]].flat().map(whole);
  config.baseline &&= whole(config.baseline);
  for (const key of "agent registry watch bail updateBaseline json junit html traceDir".split(" ")) delete config[key];
  if (config.scriptedModel === false || config.modelPort)
    throw new Error(`Mutants run side by side on the scripted model, which ${path} does not allow.`);
  return config;
}

export class Checker {
  #running = new Set();
  #stop = new AbortController();

  constructor(config, jobs = availableParallelism() + 1) {
    this.config = config;
    this.jobs = jobs;
  }

  /** Does the tasks in order. One that only waits holds no place, up to a limit. */
  async overlapping(tasks) {
    const begun = new Set();
    const failures = [];
    const waiting = () => [...this.#running].filter(({ idleSeconds }) => idleSeconds >= WAITING.seconds).length;
    for (const task of tasks) {
      while (begun.size - waiting() >= this.jobs || begun.size >= 3 * this.jobs)
        await Promise.race([pause(200), ...begun]);
      if (failures.length > 0) break;
      const done = task()
        .catch((error) => failures.push(error))
        .finally(() => begun.delete(done));
      begun.add(done);
    }
    await Promise.all(begun);
    if (failures.length > 0) throw failures[0];
  }

  /** Asks each run to end its agents and leave. */
  stop() {
    this.#stop.abort();
  }

  /** Checks a copy of the agent. Gives the report, and the folder of its traces. */
  async check({ folder, command }, settings, order = [], flags = []) {
    const place = mkdtempSync(join(dirname(folder), "run-"));
    const traceDir = join(place, "traces");
    // A process that is passed on would run code in another scenario than the one that it is known to run in.
    const config = { ...settings, command, traceDir, isolate: true };
    return { ...(await this.#play(place, folder, config, order, flags)), traceDir };
  }

  lint({ folder }, settings, traces) {
    return this.#play(mkdtempSync(join(dirname(folder), "lint-")), folder, settings, [], ["lint", ...traces]);
  }

  async #play(place, folder, settings, order, words) {
    this.#stop.signal.throwIfAborted();
    const [HOME, TMPDIR, json] = ["home", "tmp", "report.json"].map((name) => join(place, name));
    for (const path of [HOME, TMPDIR]) mkdirSync(path);
    // The agent starts in its config's folder.
    const config = join(folder, `.${place.slice(-6)}.config.json`);
    writeFileSync(config, JSON.stringify({ ...this.config, ...settings, json }));
    const kept = ["PATH", "LANG", ...(this.config.secrets ?? [])].map((name) => [name, process.env[name]]);
    const [shell, ...limits] = LIMITED;
    const play = [process.execPath, join(import.meta.dirname, "play.js"), JSON.stringify(order)];
    // It ends all that its agents started when it is told to stop, and so does its reaper if it is killed.
    const child = execa(shell, [...limits, ...play, ...words, "--config", config], {
      cwd: folder,
      env: { ...Object.fromEntries(kept), HOME, TMPDIR },
      extendEnv: false,
      detached: true,
      stdin: "ignore",
      all: true,
      ipc: true,
      serialization: "json",
      reject: false,
      timeout: LONGEST_RUN_MS,
      cancelSignal: this.#stop.signal,
    });
    const run = { idleSeconds: 0 };
    this.#running.add(run);
    child.on("message", ({ cpuMs }) => {
      run.idleSeconds = cpuMs < WAITING.cpuMs ? run.idleSeconds + 1 : 0;
    });
    const { all: output, exitCode } = await child;
    this.#running.delete(run);
    this.#stop.signal.throwIfAborted();
    return { output, exitCode, report: existsSync(json) ? JSON.parse(readFileSync(json, "utf8")) : undefined };
  }
}
