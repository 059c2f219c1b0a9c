import type { Step } from "../../drive/steps/types.js";
import { scenarioText } from "../../drive/steps/write-file.js";
import { OVERFLOW } from "../../judge/engine/baseline.js";
import { SEVERITIES } from "../../judge/engine/severity.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { Exploration, Finding, Found, Report } from "../../judge/results.js";
import { labelOf } from "../../protocol/versions.js";
import type { Observer } from "../../run/observer.js";
import type { CheckOptions } from "../../run/options.js";
import { rolesIn } from "../../run/plan.js";
import { Run, type RunExtras } from "../../run/run.js";
import { withServices } from "../../run/services.js";
import { jobsOf } from "../../run/settings.js";
import { groupBy } from "../../support/lists.js";
import { slugOf } from "../../support/text.js";
import { abilitiesOf } from "./generate/abilities.js";
import { coverageOf } from "./generate/conversations.js";
import { SeededConversations } from "./generate/seeded.js";
import { CHAT } from "./generate/turns.js";
import { inLanes, type PlayPlan, type Playthrough, playThrough } from "./playthroughs.js";
import { type Lead, leadOf, shrink } from "./shrink.js";

/** A wait is given this many times what the agent's start and first turn took, and no less than the floors below. */
const SLOWNESS = 10;
const LEAST_TIMEOUT_MS = 10_000;
const LEAST_TIMEOUT_IN_SHRINKING_MS = 5000;
/** Some agents work for seconds before they exit, and conversations keep every core busy. */
const BUSY_EXIT_WAIT_MS = 30_000;

export interface ExplorePlan {
  seed: number;
  /** For generating conversations. Shrinking may take as long again. */
  timeMs: number;
  /** Stops sooner, after this many conversations. */
  most?: number;
  progress?: {
    played(conversations: number): void;
    found(finding: Finding): void;
    shrinking(findings: number): void;
  };
}

/** Has generated conversations with an agent, and shrinks each new finding to a scenario. */
export function explore(options: CheckOptions, plan: ExplorePlan, extras: RunExtras = {}): Promise<Report> {
  return withServices(options, (served) => exploreAsEach(served, plan, extras));
}

async function exploreAsEach(options: CheckOptions, plan: ExplorePlan, extras: RunExtras): Promise<Report> {
  const run = new Run(options, { ...extras, needsFullWaits: true });
  try {
    const roles = rolesIn(options);
    const explorers: Explorer[] = [];
    for (const role of roles) {
      run.turnTo(role);
      const explorer = new Explorer(
        run,
        options,
        { ...plan, timeMs: plan.timeMs / roles.length },
        extras.observers ?? [],
      );
      explorers.push(explorer);
      await explorer.explore();
    }
    const inOrder = explorers.flatMap(({ results, shrunkResults }) =>
      [...shrunkResults, ...results].sort((a, b) => (a.header?.order ?? 0) - (b.header?.order ?? 0)),
    );
    return { ...run.report(inOrder), exploration: summaryOf(explorers, plan.seed) };
  } finally {
    await run.close();
  }
}

class Explorer {
  readonly results: TraceResult[] = [];
  readonly played: Step[] = [];
  private readonly leads = new Map<string, Lead>();
  readonly shrunkResults: TraceResult[] = [];
  readonly found: Found[] = [];

  constructor(
    private readonly run: Run,
    private readonly options: CheckOptions,
    private readonly plan: ExplorePlan,
    private readonly observers: Observer[],
  ) {}

  async explore(): Promise<void> {
    const { run, plan } = this;
    const until = performance.now() + plan.timeMs;
    // One plain turn shows whether the agent works, and what it offers. Its ordinary deadlines are its only ones.
    const { result } = await this.converse(0, [CHAT], { until: Number.POSITIVE_INFINITY });
    if (result.reached === "turn" && result.usedModel) {
      const conversations = new SeededConversations(abilitiesOf(run.agentFacts, run.settings), plan.seed);
      const settings = this.settingsWith(Math.max(LEAST_TIMEOUT_MS, plan.timeMs / 4));
      let next = 1;
      await inLanes(jobsOf(this.options), async () => {
        const number = next++;
        if (run.isStopped || performance.now() > until || number > (plan.most ?? number)) return false;
        const steps = conversations.steps(number);
        if (steps.length > 0) await this.converse(number, steps, { until, settings });
        return true;
      });
      await this.shrinkAll(conversations, settings);
    }
  }

  /** The user's own `--timeout` stands. The default would let one hang use up the whole time. */
  private settingsWith(leastMs: number): PlayPlan["settings"] {
    const settings = { ...this.run.settings, exitWaitMs: BUSY_EXIT_WAIT_MS };
    const wantedMs = Math.max(leastMs, SLOWNESS * (this.results[0]?.scenario.durationMs ?? 0));
    return this.options.timeout === undefined
      ? { ...settings, timeoutMs: Math.min(settings.timeoutMs, wantedMs) }
      : settings;
  }

  private async converse(
    number: number,
    steps: Step[],
    plan: Pick<PlayPlan, "until" | "settings">,
  ): Promise<Playthrough> {
    const { observers, leads } = this;
    const id = `explore/${number}`;
    const playthrough = await playThrough(this.run, { ...plan, id, order: number, steps, observers });
    this.results.push(playthrough.result);
    this.played.push(...steps.slice(0, playthrough.starts.length));
    for (const finding of playthrough.faults) {
      if (finding.subject === OVERFLOW || finding.known) continue;
      const [key, lead] = [`${finding.rule} ${finding.subject}`, leadOf(finding, number, playthrough)];
      const known = leads.get(key);
      if (!known) this.plan.progress?.found({ ...finding, subject: this.run.redactor.text(finding.subject) });
      if (!known || lead.needed < known.needed) leads.set(key, lead);
    }
    this.plan.progress?.played(this.results.length);
    return playthrough;
  }

  private async shrinkAll(conversations: SeededConversations, settings: PlayPlan["settings"]): Promise<void> {
    const { run, observers } = this;
    const rank = ({ finding }: Lead): number => SEVERITIES.indexOf(finding.severity);
    const leads = [...this.leads.values()].sort((a, b) => rank(a) - rank(b));
    if (leads.length > 0 && !run.isStopped) this.plan.progress?.shrinking(leads.length);
    const [end, lanes] = [performance.now() + this.plan.timeMs, jobsOf(this.options)];
    const quick = { settings: this.settingsWith(LEAST_TIMEOUT_IN_SHRINKING_MS) };
    const client = run.settings.client.name === "desktop" ? undefined : run.settings.client.name;
    const ids = new Set<string>();
    let next = 0;
    await inLanes(lanes, async () => {
      const index = next++;
      const lead = leads[index];
      if (!lead) return false;
      const { rule, message } = lead.finding;
      const subject = run.redactor.text(lead.finding.subject);
      const slug = slugOf(labelOf(`${rule} ${subject}${client ? ` ${client}` : ""}`, lead.finding.protocolVersion));
      const id = `found/${ids.has(slug) ? `${slug}-${index + 1}` : slug}`;
      ids.add(slug);
      const until = performance.now() + (end - performance.now()) / Math.ceil((leads.length - index) / lanes);
      const kept = { id, order: index - leads.length, observers, until, settings };
      const { steps, result, ...figures } = await shrink(run, conversations, lead, kept, quick);
      if (result) this.shrunkResults.push(result);
      const { protocolVersion } = run.settings;
      const summary = `Shows ${rule} [${subject}]`;
      const text = scenarioText({ id, summary, client, steps }, [
        run.redactor.text(message),
        `Found with seed ${this.plan.seed}${protocolVersion > 1 ? ` and --protocol ${protocolVersion}` : ""}.`,
      ]);
      this.found[index] = {
        rule,
        subject,
        protocolVersion,
        ...(client && { client }),
        scenario: id,
        steps: steps.length,
        ...figures,
        text,
      };
      return true;
    });
  }
}

function summaryOf(explorers: Explorer[], seed: number): Exploration {
  const results = explorers.flatMap((explorer) => explorer.results);
  const cancels = results.flatMap(({ cancellations }) => cancellations).filter(({ point }) => point);
  return {
    seed,
    conversations: results.length,
    covered: coverageOf(explorers.flatMap(({ played }) => played)),
    cancels: Object.fromEntries(
      [...groupBy(cancels, ({ moment }) => moment)].map(([moment, rows]) => [moment, rows.length]),
    ),
    found: explorers.flatMap(({ found }) => found),
  };
}
