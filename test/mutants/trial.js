// Finds out whether a run fails on one mutant, with as few scenarios as can show it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { SCENARIOS } from "../../dist/suites.js";

/** The first try gives up soon on a hang, though not before an agent may on a silent MCP server. What it finds must come back with more patience. */
const HASTY = { timeout: "16s", startupTimeout: "8s" };
const PATIENT = { timeout: "30s", startupTimeout: "20s" };
/** A scenario that took this much longer than with the unchanged agent may have failed for lack of time. */
const SLOWER_MS = 500;

const faultsIn = ({ report }, strict) =>
  (report?.findings ?? [])
    .filter(({ known, severity }) => !known && (severity === "error" || (strict && severity === "warning")))
    .map(({ rule, subject, scenarios, message, diff }) => ({ rule, subject, scenarios, message, diff }));

const whyNot = ({ report, exitCode, output }) =>
  report?.notices[0] ?? `acp-check ended with ${exitCode ?? "a signal"}: ${output.slice(-300)}`;

/** A snapshot's subject is a whole part of it, so there a changed line must be the same too. */
const isSame = (a, b) =>
  a.rule === b.rule &&
  a.subject === b.subject &&
  (!a.diff || a.diff.some((line) => /^[-+]/.test(line) && b.diff?.includes(line)));

export class Trials {
  /** `scenarios` are those of the unchanged agent's run, with their traces, in the order in which to play them. */
  constructor(checker, unchanged, snapshot, scenarios, usualFindings) {
    Object.assign(this, { checker, unchanged, snapshot, scenarios, usualFindings });
  }

  /** The unchanged agent, played as a mutant first is. */
  async control() {
    const run = await this.#whole(this.unchanged, this.scenarios, HASTY);
    return run.exitCode === 0 ? { passed: true } : { passed: false, by: this.#faultsIn(run), why: whyNot(run) };
  }

  /** `reaching` are the scenarios in which the change can matter. */
  async judge(mutant, reaching) {
    const unconfirmed = [];
    let run;
    for (const waits of [HASTY, PATIENT]) {
      run = await this.#whole(mutant, reaching, waits);
      if (run.exitCode === 0) return { outcome: "survived", unconfirmed, remarks: this.#remarksIn(run) };
      const faults = this.#faultsIn(run);
      const by = faults.length > 0 ? await this.#confirmed(mutant, reaching, faults) : [];
      if (by.length > 0) return { outcome: "caught", by };
      unconfirmed.push(...faults);
    }
    const why = run.exitCode === 1 ? "It failed twice, but not again on a replay." : whyNot(run);
    return { outcome: "inconclusive", why, unconfirmed, exitCode: run.exitCode };
  }

  /** The faults that come back when their scenario is played again, and that a busy machine does not explain. */
  async #confirmed(mutant, reaching, faults) {
    const ids = faults.flatMap(({ scenarios }) => scenarios.slice(0, 1));
    // What is gone from a run as a whole has no scenario.
    const showing = ids.length > 0 ? this.scenarios.filter(({ id }) => ids.includes(id)) : undefined;
    const again = await (showing ? this.#part(mutant, showing, PATIENT) : this.#whole(mutant, reaching, PATIENT));
    const back = this.#faultsIn(again).filter((fault) => faults.some((first) => isSame(first, fault)));
    const wasSlow = ({ id, ms }) =>
      again.report.scenarios.some((played) => played.id === id && played.durationMs > ms + SLOWER_MS);
    if (back.length === 0 || !showing?.some(wasSlow)) return back;
    const innocent = this.#faultsIn(await this.#part(this.unchanged, showing, PATIENT));
    return back.filter((fault) => !innocent.some((other) => isSame(other, fault)));
  }

  /**
   * As good as a run of all scenarios. In those that do not reach the change the mutant is the unchanged agent, whose
   * traces stand in. Judged together they make a whole run, which alone shows what is gone from a snapshot's lists.
   */
  async #whole(agent, reaching, waits) {
    // One that started no agent costs nothing, and a mutant may make it apply.
    const played = this.scenarios.filter((scenario) => reaching.includes(scenario) || !scenario.starts);
    const run = await this.#part(agent, played, waits);
    const others = this.scenarios.slice(1).filter((scenario) => !played.includes(scenario));
    if (others.length === 0 || ![0, 3].includes(run.exitCode)) return run;
    const own = readdirSync(run.traceDir).map((name) => join(run.traceDir, name));
    return this.checker.lint(agent, { snapshot: this.snapshot }, [...own, ...others.flatMap(({ traces }) => traces)]);
  }

  /** Scenarios are left out rather than named, since one that is named must be exercised. */
  #part(agent, scenarios, waits) {
    const order = [...new Set([this.scenarios[0], ...scenarios].map(({ id }) => id))];
    const others = [...SCENARIOS, ...this.scenarios].map(({ id }) => id).filter((id) => !order.includes(id));
    const skip = [...new Set([this.checker.config.skip ?? [], others].flat())];
    const settings = { ...waits, snapshot: this.snapshot, skip, jobs: Math.min(2, this.checker.config.jobs ?? 2) };
    return this.checker.check(agent, settings, order, ["--bail"]);
  }

  /** What was found of a survivor, and not of the unchanged agent, though it fails no run. */
  #remarksIn({ report }) {
    return report.findings
      .filter((finding) => !this.usualFindings.some((usual) => isSame(usual, finding)))
      .map(({ severity, rule, subject }) => ({ severity, rule, subject }));
  }

  #faultsIn(run) {
    return faultsIn(run, this.checker.config.strict);
  }
}
