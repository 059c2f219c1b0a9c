import { sourceInV2 } from "../../protocol/sources.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import type { Excerpt } from "../../session/types.js";
import { clip } from "../../support/text.js";
import type { BaselineEntry, Finding } from "../results.js";
import type { RuleInfo, Violation } from "./rule.js";
import type { Severity } from "./severity.js";
import { isGraver, USUAL_RANKS } from "./severity.js";
import { SubjectLimit } from "./subjects.js";

/** A fault at one place in a trace. */
export interface Occurrence {
  finding: Finding;
  /** The numbers of the events at fault. */
  causes: number[];
  isChance?: boolean;
}

/** Past this, a subject's occurrences are counted together, and neither explain nor are explained. */
const CAUSES_KEPT = 1000;

const SITUATIONS_KEPT = 200;
const LONGEST_WORDS = 200;
const FIELDS_KEPT = 20;
const LONGEST_POINTER = 1000;

const brief = (words: string): string => clip(words.slice(0, LONGEST_WORDS), LONGEST_WORDS);

const inV2 = (rule: RuleInfo): RuleInfo => ({ ...rule, ...rule.inV2, source: rule.source && sourceInV2(rule.source) });

/** What one rule said of one trace. */
export class RuleRecord {
  passed = false;
  readonly passedIn = new Set<string>();
  notExercised: string | undefined;
  notApplicable: string | undefined;
  /** The numbers of the requests whose failure it reported. */
  readonly accountedFor = new Set<number>();
  private readonly bySubject = new Map<string, Map<string, Occurrence>>();
  private readonly subjects: SubjectLimit;

  constructor(
    readonly rule: RuleInfo,
    private readonly scenario: string,
    baseline: BaselineEntry[] | undefined,
    /** The events of requests for which nothing graver than a note is due. */
    private readonly illegal?: ReadonlySet<number>,
  ) {
    this.subjects = new SubjectLimit(rule.id, baseline);
  }

  get occurrences(): Occurrence[] {
    return [...this.bySubject.values()].flatMap((byCause) => [...byCause.values()]);
  }

  pass(situation: unknown): void {
    this.passed = true;
    // A rule may use `pass` as a listener.
    if (typeof situation === "string" && this.passedIn.size < SITUATIONS_KEPT) this.passedIn.add(brief(situation));
  }

  report(fault: Violation, here: () => Excerpt | undefined, usualCause?: number, version?: ProtocolVersion): void {
    const failed = fault.failed?.map(({ at }) => at.event) ?? [];
    for (const event of failed) this.accountedFor.add(event);
    const rule = version === 2 ? inV2(this.rule) : this.rule;
    const key = `${version} ${this.subjects.keyFor(fault.subject.slice(0, LONGEST_WORDS))}`;
    const byCause = this.bySubject.get(key) ?? new Map<string, Occurrence>();
    const named =
      fault.cause?.flatMap((excerpt) => excerpt?.event ?? []) ?? (failed.length > 0 ? [] : [usualCause ?? []].flat());
    const causes = byCause.size < CAUSES_KEPT ? [...failed, ...named] : [];
    const [situation, symptom] = [fault.situation, fault.symptom].map((words) => words && brief(words));
    const place = byCause.size < CAUSES_KEPT + SITUATIONS_KEPT ? `${causes[0]} ${situation} ${symptom}` : "";
    const known = byCause.get(place);
    const isProvoked = failed.length + named.length > 0 && [...failed, ...named].every((at) => this.illegal?.has(at));
    const severity = isProvoked ? "note" : (fault.severity ?? rule.severity);
    if (known && !isGraver(severity, known.finding.severity)) {
      known.finding.count++;
      return;
    }
    const finding = this.findingOf(rule, fault, severity, fault.evidence ?? [here()]);
    finding.protocolVersion = version;
    finding.count += known?.finding.count ?? 0;
    if (situation || symptom) finding.seen = [{ situation, symptom, severity, scenarios: finding.scenarios }];
    const occurrence = { finding, causes, isChance: fault.isChance };
    this.bySubject.set(`${version} ${finding.subject}`, byCause.set(place, occurrence));
  }

  private findingOf(
    rule: RuleInfo,
    fault: Violation,
    severity: Severity,
    excerpts: readonly (Excerpt | undefined)[],
  ): Finding {
    const evidence = new Map(
      excerpts.filter((excerpt) => excerpt !== undefined).map((excerpt) => [excerpt.event, excerpt]),
    );
    const fields = (fault.fields ?? rule.fields ?? [])
      .filter((pointer) => pointer.length <= LONGEST_POINTER)
      .slice(0, FIELDS_KEPT);
    return this.subjects.admit({
      rule: rule.id,
      subject: brief(fault.subject),
      formerSubject: fault.formerSubject,
      severity,
      harm: fault.harm ?? rule.harm,
      rank: fault.rank ?? rule.rank ?? USUAL_RANKS[severity],
      scenarios: [this.scenario],
      message: clip(fault.message, 1000),
      count: 1,
      trials: fault.trials,
      fix: fault.fix ?? rule.fix,
      origin: fault.origin && clip(fault.origin, 200),
      followsFrom: fault.mayFollow?.map((origin) => clip(origin, 200)),
      variant: fault.variant,
      source: rule.source,
      keyword: severity === "note" ? undefined : (fault.keyword ?? rule.keyword),
      evidence: [...evidence.values()].map(({ awake, ...shown }) => shown).sort((a, b) => a.event - b.event),
      fields: fields.length > 0 ? fields : undefined,
      stderr: fault.stderr?.length ? [...fault.stderr] : undefined,
      rerunNeeds: fault.rerunNeeds,
    });
  }
}
