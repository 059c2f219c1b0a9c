// Why a run as a whole cannot be called a pass, whatever was found.

import { groupBy } from "../../support/lists.js";
import { listed, show } from "../../support/text.js";
import { STAGES, type Stage } from "../../trace/events.js";
import type { TraceResult } from "../engine/trace-result.js";
import { isTrial } from "../measurements.js";
import type { Doubt } from "./doubts.js";
import type { Block } from "./hindrances.js";
import { NEVER_ASKED, POINT_AT_MODEL } from "./words.js";

/** A reason why a run cannot be called a pass. */
export interface Gap {
  text: string;
  /** It only says that something was not seen, which adds nothing beside an error. */
  isMinor?: boolean;
  /** It is only worth knowing, and the run can pass. */
  isAside?: boolean;
  block?: Block;
}

const MOST_SHOWN = 5;

const MODEL_LATE =
  'The agent answered its first prompt with no model, and asked for one only later. Set "prompts.text" to a prompt that needs its model.';

function towardsCancel(trace: TraceResult | undefined): string {
  if (trace?.header?.scenario === undefined) return "Record a turn that is stopped while it runs.";
  if (trace.servesModel) return "Cancel at a moment that the model holds, as cancel/mid-stream does.";
  return `${trace.header.scriptedModel ? "Set" : "Use --scripted-model, or set"} "prompts.long" to a prompt that gives a long turn.`;
}

const STAGE_NAMES: Record<Stage, string> = {
  initialize: "initialize",
  session: "session/new",
  turn: "a whole prompt turn",
};

export const stageRank = (stage: Stage | undefined): number => (stage ? STAGES.indexOf(stage) : -1);

/** The furthest stage that any of these traces shows working. */
export function rankReached(traces: TraceResult[]): number {
  const cancelsStandIn =
    traces.some(({ answeredCancel }) => answeredCancel) && !traces.some(({ letTurnRun }) => letTurnRun);
  return cancelsStandIn ? stageRank("turn") : Math.max(-1, ...traces.map(({ reached }) => stageRank(reached)));
}

const judgedCancel = ({ cancellations }: TraceResult): boolean =>
  cancellations.some((row) => isTrial(row) && row.outcome !== "raced");

const familyOf = (id: string): string => id.slice(0, id.indexOf("/"));

const owesCancel = ({ header, byRule }: TraceResult): boolean =>
  byRule.some(({ rule }) => rule.isDueUnderStrict && familyOf(header?.scenario ?? rule.id) === familyOf(rule.id));

const missedModel = (traces: TraceResult[]): boolean =>
  traces.some(({ servesModel, neededModel }) => servesModel && neededModel) &&
  !traces.some(({ usedModel }) => usedModel);

/** The first thing that kept the run as a whole from getting as far as it needed to. */
export function obstacleOf(traces: TraceResult[]): Doubt | undefined {
  const isBlocked = missedModel(traces) || unreached(traces).length > 0;
  return isBlocked ? traces.flatMap(({ doubts }) => doubts).find(({ step }) => step) : undefined;
}

const textOf = ({ saw, next }: Doubt): string => `${saw} ${next}`.trim();
const isAboutRun = ({ reason }: Doubt): boolean => ["limit", "other-version", "misnamed-tool"].includes(reason);

/** Since the run got to the model, a turn that did not was one that the agent may answer itself. */
export const isUnexplained = ({ isFinding, reason }: Doubt): boolean => !isFinding && reason !== "unasked";

export function gapsIn(traces: TraceResult[], strict = false): Gap[] {
  const all = traces.flatMap(({ doubts, scenario }) => doubts.map((doubt) => ({ ...doubt, id: scenario.id })));
  const causes = [...groupBy(all, ({ cause }) => cause).values()].map((places) => ({
    ...(places[0] as Doubt),
    where: traces.length > 1 ? `In ${listed(places.map(({ id }) => id))}: ` : "",
  }));
  const gaps: Gap[] = causes.filter(isAboutRun).map((doubt) => ({ text: textOf(doubt) }));
  if (traces.some(({ scenario }) => scenario.status === "interrupted"))
    return [...gaps, { text: "The run was interrupted, so this report is incomplete." }];
  const obstacle = obstacleOf(traces);
  if (obstacle) {
    const { isFinding: isMinor, block, aboutHome } = obstacle;
    return [...gaps, { text: textOf(obstacle), isMinor, block }, ...(aboutHome ? [{ text: aboutHome }] : [])];
  }
  const unexplained = causes.filter((doubt) => !isAboutRun(doubt) && isUnexplained(doubt));
  // Beside a whole recording, one that was cut off is judged as far as it goes.
  const hasWhole = traces.some(({ reached, doubts }) => reached === "turn" && doubts.length === 0);
  const asides = unexplained.filter(({ isCutOff }) => isCutOff && hasWhole);
  const open = unexplained.filter((doubt) => !asides.includes(doubt));
  gaps.push(...open.slice(0, MOST_SHOWN).map((doubt) => ({ text: doubt.where + textOf(doubt), block: doubt.block })));
  if (open.length > MOST_SHOWN) gaps.push({ text: `And ${open.length - MOST_SHOWN} more like these.` });
  // Where no agent was started, the reason for that says more than what was not reached.
  const isExplained = !traces.some(({ contact }) => contact.spawned) && traces.flatMap(unseen).length > 0;
  if (gaps.length === 0 && !isExplained) gaps.push(...unreached(traces));
  if (missedModel(traces)) gaps.push({ text: `${NEVER_ASKED} ${POINT_AT_MODEL}` });
  if (traces.some(({ header, contact }) => header?.noModel && contact.sideCalls > 0)) gaps.push({ text: MODEL_LATE });
  if (gaps.length === 0) gaps.push(...traces.flatMap(unseen).map((text) => ({ text, isMinor: true })));
  if (strict && traces.some(owesCancel) && !traces.some(judgedCancel))
    gaps.push({ text: `Cancellation was never exercised, which --strict asks for. ${towardsCancel(traces[0])}` });
  const cutOff = asides.map(({ where, saw }) => ({ text: `${where}${saw} It was judged up to there.`, isAside: true }));
  return [...gaps, ...cutOff, ...cannedAnswer(traces)];
}

/** One fixed line may be all that a small example has to say, or how an agent says that it failed, in any language. */
function cannedAnswer(traces: TraceResult[]): Gap[] {
  const answers = traces.flatMap(({ header, answers }) => (header?.scriptedModel ? answers : []));
  const [first] = answers;
  const isCanned = first?.line && answers.every(({ line }) => line === first.line);
  if (!isCanned || traces.some(({ usedModel }) => usedModel) || answers.every(({ prompt }) => prompt === first.prompt))
    return [];
  const saw = `The agent asked no model, and answered every prompt with ${show(first.line, 200)}.`;
  if (answers.some(({ offersModels }) => offersModels))
    return [
      {
        text: `${saw} It offers a choice of models, so that may be how it fails. Its log may say why; --trace-dir keeps it.`,
      },
    ];
  return [
    {
      text: `${saw} If that is how it fails, no turn was seen to work; --scripted-model then lets no run pass.`,
      isAside: true,
    },
  ];
}

function unreached(traces: TraceResult[]): Gap[] {
  const applicable = traces.filter(({ scenario }) => scenario.status !== "not-applicable");
  const wanted = Math.max(0, ...applicable.map(({ header }) => stageRank(header?.needs ?? "turn")));
  const reached = rankReached(traces);
  if (reached >= wanted) return [];
  const reason = traces.find(({ scenario }) => scenario.reason)?.scenario.reason;
  return [
    {
      text: `Not seen to work: ${STAGE_NAMES[STAGES[reached + 1] ?? "turn"]}${reason ? ` (${reason})` : ""}.`,
      isMinor: true,
    },
  ];
}

/** What the user asked for by name, and the trace does not show. */
function unseen(trace: TraceResult): string[] {
  const { header, scenario, cancellations, stopReasons } = trace;
  const named = header?.named ?? [];
  if (named.length === 0 || trace.cutShort || scenario.status === "not-applicable") return [];
  const start = named.includes("scenario")
    ? `${scenario.id} was asked for by name, but`
    : "What was asked for was not seen:";
  if (scenario.status === "not-exercised")
    return [`${start} ${named.includes("scenario") ? "was not exercised: " : ""}${scenario.reason}.`];
  const wasCancelled = cancellations.some(isTrial);
  if (wasCancelled && !judgedCancel(trace))
    return [`${start} the turn may have ended before its cancel arrived. ${towardsCancel(trace)}`];
  if (named.includes("cancel") && !wasCancelled)
    return [
      `${start} the turn was not running when its cancel was due. ${header?.scriptedModel ? "Cancel" : "Use --scripted-model, or cancel"} sooner.`,
    ];
  if (stopReasons.some(({ unjudged }) => unjudged))
    return [`${start} the agent was still trying its model when the turn was given up. Turn its retries off.`];
  return named.includes("ending") && stopReasons.length === 0
    ? [`${start} the turn did not get to the model's ending.`]
    : [];
}
