// Generated turns. In each choice the plainest comes first, since that is what fast-check shrinks towards.
import fc from "fast-check";
import { type Moment, type MomentName, momentOf } from "../../../drive/moments.js";
import type { CancelPoint, PromptStep, ScriptedReply } from "../../../drive/steps/types.js";
import type { Abilities } from "./abilities.js";

type Answer = "allow" | "reject";

interface Round {
  speaks: boolean;
  /** One for each of its calls. */
  answers: Answer[];
}

const PROMPT = "Please go on. {mark}";
const ANSWER: ScriptedReply = { say: "Here is the answer. {mark}" };
const HALF = "The answer begins like this and then";

/** HTTP 401 and 429 are left out, since an agent may rightly stop asking after them. */
const FAILURES: ScriptedReply[] = [
  { fail: 400 },
  { fail: 500 },
  { say: HALF, end: "cut" },
  { say: HALF, end: "stream-error" },
  { say: HALF, end: "no-finish" },
  { say: HALF, end: "max-tokens" },
  { say: "I cannot help with that.", end: "refusal" },
];

export const CHAT: PromptStep = { prompt: PROMPT, model: ANSWER };
export const HELD: PromptStep = {
  prompt: PROMPT,
  model: { say: `${HALF} goes on. {mark}`, hold: "after-first-token" },
};

/** Nothing, or else a value in `percent` of cases. */
export function sometimes<Value>(percent: number, value: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> {
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant(undefined), weight: 100 - percent },
    { arbitrary: value, weight: percent },
  );
}

/** The moments that a turn with these rounds passes before its last reply. */
function momentsOf(rounds: Round[]): Moment[] {
  const answers = rounds.flatMap((round) => round.answers);
  const each = (count: number, ...names: MomentName[]): Moment[] =>
    Array.from({ length: count }, (_, index) => names.map((name) => momentOf(name, index + 1))).flat();
  return [
    "prompt",
    ...each(answers.length, "permission", "tool-end", "tool", "permission-answer"),
    ...each(answers.filter((answer) => answer === "allow").length, "command-start", "command-end"),
    ...each(rounds.length, "model-request", "model-end"),
  ];
}

interface Plan {
  rounds: Round[];
  failure: ScriptedReply | undefined;
  thinks: boolean;
  cancel: { pick: number; after: string | undefined; isSilent: boolean } | undefined;
}

function cancelFor({ rounds, failure }: Plan, { pick, after }: NonNullable<Plan["cancel"]>): Moment | CancelPoint {
  // After a failure, that is in the pause before a retry.
  const last = failure ? momentOf("model-end", rounds.length + 1) : "held";
  const moments: Moment[] = [last, last, ...momentsOf(rounds)];
  const at = moments[pick % moments.length] as Moment;
  const latest = at === last || (at === "prompt" && !after) ? undefined : last;
  return after || latest ? { at, after, latest } : at;
}

function stepOf(plan: Plan): PromptStep {
  const { rounds, failure, thinks, cancel } = plan;
  const calling = rounds.map(
    ({ speaks, answers }): ScriptedReply => ({
      say: speaks ? "One moment. {mark}" : undefined,
      job: answers.length === 1 ? "quick" : answers.map(() => "quick"),
    }),
  );
  const held: ScriptedReply = {
    ...(HELD.model as ScriptedReply),
    hold: cancel?.isSilent ? "before-first-token" : "after-first-token",
  };
  const replies = [...calling, failure ?? (cancel ? held : ANSWER)].map((reply) =>
    thinks && !reply.fail ? { think: "Let me think. {mark}", ...reply } : reply,
  );
  const answers = rounds.flatMap((round) => round.answers);
  return {
    prompt: PROMPT,
    model: replies.length === 1 ? replies[0] : replies,
    permission: new Set(answers).size > 1 ? answers : answers[0],
    cancel: cancel && cancelFor(plan, cancel),
  };
}

export function turns({ hasShell, mayAllow }: Abilities): fc.Arbitrary<PromptStep> {
  const answer = mayAllow ? fc.constantFrom<Answer>("allow", "allow", "reject") : fc.constant<Answer>("reject");
  const round = fc.record({ speaks: fc.boolean(), answers: fc.array(answer, { minLength: 1, maxLength: 2 }) });
  const after = sometimes(30, fc.constantFrom("20ms", "60ms", "150ms"));
  return fc
    .record({
      rounds: fc.array(round, { maxLength: hasShell ? 2 : 0 }),
      failure: sometimes(25, fc.constantFrom(...FAILURES)),
      cancel: sometimes(40, fc.record({ pick: fc.nat(59), after, isSilent: fc.boolean() })),
      thinks: fc.boolean(),
    })
    .map(stepOf);
}
