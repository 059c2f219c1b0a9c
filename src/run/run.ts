import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { PROFILES } from "../client/profiles/index.js";
import type { ClientName } from "../client/profiles/names.js";
import type { Setting } from "../drive/asking.js";
import { leavesRoomForAsking, settingForRun } from "../drive/asking-search.js";
import { type AgentFacts, type Settings, wentPastModel } from "../drive/context.js";
import type { Scenario } from "../drive/scenario.js";
import type { Handover } from "../drive/scenario-processes.js";
import { Surroundings } from "../drive/surroundings.js";
import { settlesFailure } from "../judge/bail.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Report } from "../judge/results.js";
import { reportOf } from "../judge/verdict.js";
import { caveatOn } from "../machine/agent/launch.js";
import { SYSTEM } from "../machine/system/index.js";
import type { Dummies } from "../model/dummies.js";
import { KnownShapes } from "../model/shapes.js";
import { RULES } from "../rules/index.js";
import { listed } from "../support/text.js";
import type { Named, TraceHeader } from "../trace/events.js";
import type { Redactor } from "../trace/redaction/redact.js";
import { appetiteAllowed } from "./budgets.js";
import type { Observer } from "./observer.js";
import type { CheckOptions } from "./options.js";
import type { Part, Role } from "./plan.js";
import { Deadlines } from "./pool/deadlines.js";
import { Place } from "./pool/place.js";
import { ProcessPool } from "./pool/process-pool.js";
import { Scheduler } from "./pool/scheduler.js";
import { Replays } from "./replays.js";
import { rulesFor } from "./rule-set.js";
import { BAIL, runScenario, type ScenarioRun } from "./scenario-run.js";
import { scrubReport } from "./scrub.js";
import { jobsOf, placesOf, redactorFor, settingsOf } from "./settings.js";
import type { Snapshot } from "./snapshot/snapshot.js";
import { prepareTraceDir } from "./trace-dir.js";

export interface RunExtras {
  observers?: Observer[];
  /** The words of a command that runs one scenario again, with these flags for its client and version. */
  rerun?(scenario: Scenario, role: string[]): string[];
  workspace?: string;
  /** What the user asked to see in each scenario. */
  named?: Named[];
  /** A hang in one scenario must not shorten the waits of others. */
  needsFullWaits?: boolean;
  /** Those that an earlier run fitted to the agent. */
  dummies?: Dummies;
  /** The ids of all the scenarios that there are, if the user named none. */
  existing?: string[];
  snapshot?: Snapshot;
}

export type PlaceInRun = Pick<TraceHeader, "shard"> & { order: number };

type Shared = Omit<ScenarioRun, "machine" | "header" | "playAgain"> & { pool: ProcessPool<Handover> };

/** How one scenario is run otherwise than the rest. */
export type Overrides = Partial<
  Pick<Shared, "settings" | "observers" | "traceDir" | "cutOff" | "agentFacts" | "deadlines" | "pool" | "onPlayed">
>;

/** All that the scenarios of one run share. It must be closed. */
export class Run {
  readonly redactor: Redactor;
  private readonly shared: Shared;
  private readonly scheduler: Scheduler;
  private readonly replays = new Replays();
  private readonly id = randomUUID();
  private readonly date = new Date().toISOString();
  private readonly stop = new AbortController();
  private readonly interrupt = (): void => this.stop.abort();
  private readonly running = new Set<Promise<unknown>>();
  private standsFor: Part<Scenario>["standsFor"] | undefined;
  private askingInV1: AgentFacts["askingSearch"];

  constructor(
    private readonly options: CheckOptions,
    private readonly extras: RunExtras,
  ) {
    const settings = { ...settingsOf(options), workspace: extras.workspace };
    this.redactor = redactorFor(settings);
    this.scheduler = new Scheduler(placesOf(options));
    this.shared = {
      settings,
      surroundings: new Surroundings(settings, extras.dummies),
      shapes: new KnownShapes(),
      ruleSet: rulesFor(options),
      policy: options,
      notices: new Set<string>(),
      redactor: this.redactor,
      observers: extras.observers ?? [],
      ...this.afresh(),
      traceDir: options.traceDir,
      signal: this.stop.signal,
      serviceFailure: options.serviceFailure,
    };
    const caveat = caveatOn(this.settings.recipe);
    if (caveat) this.shared.notices.add(caveat);
    if (options.traceDir !== undefined) prepareTraceDir(options.traceDir);
    setMaxListeners(0, this.stop.signal);
    options.signal?.addEventListener("abort", this.interrupt);
    if (options.signal?.aborted) this.interrupt();
  }

  get settings(): Settings {
    return this.shared.settings;
  }

  get dummies(): Dummies {
    return this.shared.surroundings.dummies;
  }

  get agentFacts(): AgentFacts {
    return this.shared.agentFacts;
  }

  /** Scenarios play this client, in this version, from now on. The agent may offer it other things, and do otherwise. */
  turnTo({ client, version, standsFor }: Role & Partial<Part<Scenario>>): void {
    const missedModel = wentPastModel(this.agentFacts);
    // The setting in which it asks is dear to find, and is the agent's own.
    if (this.settings.protocolVersion === 1) this.askingInV1 ??= this.agentFacts.askingSearch;
    const settings = { ...this.settings, protocolVersion: version, client: PROFILES[client] };
    Object.assign(this.shared, this.afresh(), { settings });
    this.standsFor = standsFor;
    if (missedModel) this.agentFacts.missedModel = true;
    if (version === 1) this.agentFacts.askingSearch = this.askingInV1;
  }

  get isStopped(): boolean {
    return this.stop.signal.aborted;
  }

  /** Whether a scenario's findings may keep the rest from being played. */
  get mayBail(): boolean {
    return this.options.bail === true;
  }

  async play(scenario: Scenario, place: PlaceInRun, overrides: Overrides = {}, slips = 0): Promise<TraceResult> {
    const run = { ...this.shared, ...overrides };
    const header = this.headerOf(scenario, place, run.settings);
    const searchForAsking = leavesRoomForAsking(run.settings) ? this.searchForAsking : undefined;
    const { changes } = this.dummies;
    const changesBefore = changes.length;
    const attempt = this.replays.attempt(slips, run.cutOff);
    const { playAgain, cutOff } = attempt;
    const result = await this.begin(scenario, { ...run, header, searchForAsking, playAgain, cutOff });
    // What is to be thrown away must not be judged, so after a bail its trace is replaced by one that says so.
    const mayReplay = !this.isStopped || (this.stop.signal.reason === BAIL && !result.bailed);
    if (attempt.close() && mayReplay) return this.play(scenario, place, overrides, slips + 1);
    if (changes.length > changesBefore && mayReplay) {
      Object.assign(run.agentFacts, { missedModel: undefined, hasNoModel: undefined, sawTurn: undefined });
      return this.play(scenario, place, overrides, slips);
    }
    if (!result.bailed) for (const observer of run.observers) observer.finished?.(result);
    return result;
  }

  /** Plays a scenario that cannot be thrown away and played again. */
  async playOnce(scenario: Scenario, overrides: Overrides): Promise<TraceResult> {
    const run = { ...this.shared, ...overrides };
    return this.begin(scenario, {
      ...run,
      header: this.headerOf(scenario, { order: 0 }, run.settings),
      playAgain: () => false,
    });
  }

  /** With `bail`, ends all other scenarios if this one fails the run. */
  bailOn(result: TraceResult): void {
    if (!this.options.bail) return;
    // Only the whole run can tell why a scenario was never begun.
    const snapshot = result.contact.spawned ? this.extras.snapshot : undefined;
    const [judged = result] = snapshot?.judged([result], this.redactor) ?? [];
    if (settlesFailure(judged, this.options)) this.stop.abort(BAIL);
  }

  report(results: TraceResult[]): Report {
    const { rules } = this.shared.ruleSet;
    const report =
      this.extras.snapshot?.report(results, rules, this.redactor) ?? reportOf(results, rules, this.options);
    const { changes } = this.dummies;
    report.notices.push(...this.shared.notices);
    if (changes.length > 0 && this.agentFacts.tools)
      report.notices.push(`The agent reached the scripted model once it was started with ${listed(changes)}.`);
    return scrubReport(report, this.redactor);
  }

  /** Ends whatever is still running. */
  async close(): Promise<void> {
    this.interrupt();
    await Promise.allSettled(this.running);
    this.scheduler.stop();
    await this.shared.surroundings.close();
    this.options.signal?.removeEventListener("abort", this.interrupt);
  }

  private begin(scenario: Scenario, run: Shared & Omit<ScenarioRun, "machine">): Promise<TraceResult> {
    const running = runScenario(scenario, { ...run, machine: new Place(run.pool, this.scheduler.share()) });
    this.running.add(running);
    return running.finally(() => this.running.delete(running));
  }

  /** Off the record, and in the place of the scenario that waits for it. */
  private readonly searchForAsking = (): Promise<Setting | undefined> =>
    settingForRun(this.agentFacts, this.settings, (scenario, settings) =>
      this.play(
        scenario,
        { order: 0 },
        {
          ...this.afresh(),
          agentFacts: { ...this.agentFacts },
          settings,
          observers: [],
          traceDir: undefined,
        },
      ),
    );

  private afresh(): Pick<Shared, "agentFacts" | "deadlines" | "pool"> {
    const { options, extras } = this;
    const isReweighed = RULES.some(({ id, shortensWaits }) => shortensWaits && options.rules?.[id]);
    return {
      agentFacts: {},
      deadlines: new Deadlines({
        hang: !options.baseline && !isReweighed && !extras.needsFullWaits,
        // A snapshot holds that warning only from some scenarios, and any may be the first.
        exit: !extras.snapshot,
      }),
      pool: new ProcessPool<Handover>(
        this.scheduler,
        jobsOf(options),
        options.isolate ? "none" : extras.snapshot ? "careful" : "full",
      ),
    };
  }

  private headerOf(scenario: Scenario, { order, shard }: PlaceInRun, settings: Settings): TraceHeader {
    const { options, extras, redactor } = this;
    const { id, needs = "turn", file } = scenario;
    const { timeoutMs, startupTimeoutMs, cancelBudgetMs, scriptedModel, expect, protocolVersion } = settings;
    const client = settings.client.name;
    const role = [
      ...(options.protocol === undefined ? [] : ["--protocol", String(protocolVersion)]),
      ...(options.client === undefined ? [] : ["--client", client]),
    ];
    const standsFor: ClientName[] = this.standsFor?.(scenario) ?? [];
    return {
      acpCheckTrace: 1,
      scenario: id,
      needs,
      protocolVersion: protocolVersion === 1 ? undefined : protocolVersion,
      client: client === "desktop" ? undefined : client,
      standsFor: standsFor.length > 0 ? standsFor : undefined,
      triesBoth: (options.protocol === "both" && client === "desktop") || undefined,
      budgets: { timeoutMs, startupTimeoutMs, cancelBudgetMs, ...appetiteAllowed(options) },
      scriptedModel,
      noModel: this.agentFacts.hasNoModel || undefined,
      run: this.id,
      date: this.date,
      command: redactor.words(options.command),
      order,
      rerun: extras.rerun && redactor.words(extras.rerun(scenario, role)),
      system: SYSTEM.name,
      named: file !== undefined || options.only?.includes(id) ? ["scenario"] : extras.named,
      own: file !== undefined || options.extraScenarios?.some((own) => own.id === id) || undefined,
      inSnapshot: scenario.inSnapshot,
      file,
      expect: expect && { ...expect, modelSees: expect.modelSees?.map((text) => redactor.text(text)) },
      existing: order === 0 ? extras.existing : undefined,
      shard,
    };
  }
}
