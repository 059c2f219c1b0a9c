// Conversations as fast-check's commands. A command adds one step, if a client may take that step just then.
import fc from "fast-check";
import { allSteps, invitesRetry, repliesOf } from "../../../drive/steps/step-facts.js";
import { MAIN, type PromptStep, type Step } from "../../../drive/steps/types.js";
import type { Abilities } from "./abilities.js";
import { CHAT, HELD, sometimes, turns } from "./turns.js";

const MOST_STEPS = 12;
const SECOND = "second";

/** What a client knows of its sessions. */
interface Client {
  prompted: Set<string>;
  /** Some agents store a session only once it has had a whole turn. */
  stored: Set<string>;
  readOnly: Set<string>;
}

export type Commands = Iterable<fc.Command<Client, Step[]>>;

const sessionOf = (step: Step): string => ("session" in step && step.session) || MAIN;
const promptsOf = (step: Step): PromptStep[] => allSteps([step]).filter((part) => "prompt" in part);

class Taking implements fc.Command<Client, Step[]> {
  constructor(
    private readonly step: Step,
    private readonly abilities: Abilities,
  ) {}

  check({ prompted, stored, readOnly }: Readonly<Client>): boolean {
    const { step } = this;
    if ("restart" in step) return stored.size > 0 && stored.size === prompted.size && readOnly.size === 0;
    if ("mode" in step) return readOnly.has(sessionOf(step)) === (step.mode === this.abilities.modes?.own);
    return promptsOf(step).every((turn) => !readOnly.has(sessionOf(turn)) || turn.permission === undefined);
  }

  run({ prompted, stored, readOnly }: Client, steps: Step[]): void {
    const { step } = this;
    steps.push(step);
    if ("mode" in step && !readOnly.delete(sessionOf(step))) readOnly.add(sessionOf(step));
    for (const turn of promptsOf(step)) prompted.add(sessionOf(turn));
    if ("prompt" in step && !step.cancel && !step.during && !repliesOf(step).some(invitesRetry))
      stored.add(sessionOf(step));
  }

  toString(): string {
    return JSON.stringify(this.step);
  }
}

const IDLE_CANCEL = { notify: "session/cancel", params: { sessionId: "{sessionId}" } };

/** A held turn, with something else in the middle of it. */
function interruptedTurns({ canList, choices }: Abilities): fc.Arbitrary<Step> {
  const meanwhile: Step[] = [
    { ...CHAT, session: SECOND },
    CHAT,
    { ...HELD, session: SECOND, cancel: "held" },
    { ...IDLE_CANCEL, session: SECOND },
    ...(canList ? [{ request: "session/list", params: { cwd: "{cwd}" } }] : []),
    ...choices.slice(0, 1).map((set) => ({ set })),
  ];
  return fc
    .tuple(sometimes(99, fc.constantFrom(...meanwhile)), sometimes(40, fc.constant("held" as const)))
    .map(([step, cancel]) => (step || cancel ? { ...HELD, during: step && { steps: [step] }, cancel } : CHAT));
}

/** Half of the cancels get a prompt right behind them. */
const hurried = (steps: fc.Arbitrary<Step>): fc.Arbitrary<Step> =>
  fc
    .tuple(steps, fc.boolean())
    .map(([step, isFollowed]) =>
      isFollowed && "prompt" in step && step.cancel
        ? { ...step, behindCancel: [{ ...CHAT, session: step.session }] }
        : step,
    );

export function conversations(abilities: Abilities): fc.Arbitrary<Commands> {
  const { restarts, choices, modes } = abilities;
  const inSession = (step: fc.Arbitrary<Step>): fc.Arbitrary<Step> =>
    fc.tuple(step, sometimes(15, fc.constant(SECOND))).map(([own, session]) => ({ ...own, session }));
  const oneOf = (steps: Step[]): fc.Arbitrary<Step> | undefined =>
    steps.length > 0 ? fc.constantFrom(...steps) : undefined;
  const settings = oneOf([...choices.map((set) => ({ set })), ...Object.values(modes ?? {}).map((mode) => ({ mode }))]);
  const prompts = inSession(turns(abilities));
  const weighted: [number, fc.Arbitrary<Step> | undefined][] = [
    [12, abilities.promptsBehindStop ? hurried(prompts) : prompts],
    [3, oneOf(restarts.map((restart) => ({ restart })))],
    [2, interruptedTurns(abilities)],
    [1, settings && inSession(settings)],
    [1, inSession(fc.constant(IDLE_CANCEL))],
  ];
  // Each command of the list is as likely as any other.
  const commands = weighted.flatMap(([weight, steps]) =>
    steps ? Array.from({ length: weight }, () => steps.map((step) => new Taking(step, abilities))) : [],
  );
  return fc.commands(commands, { maxCommands: MOST_STEPS, size: "max" });
}

/** The steps of the commands that can be taken, up to `most` of them. fast-check shrinks only those. */
export function stepsOf(commands: Commands, most = MOST_STEPS): Step[] {
  const steps: Step[] = [];
  function* wanted(): Commands {
    for (const command of commands) if (steps.length < most) yield command;
  }
  fc.modelRun(
    () => ({ model: { prompted: new Set(), stored: new Set(), readOnly: new Set() } as Client, real: steps }),
    wanted(),
  );
  // Drops the keys that have no value, as a file would.
  return JSON.parse(JSON.stringify(steps));
}

/** What the steps of an exploration held, each with the test for it. */
const FEATURES: Record<string, (step: Step) => unknown> = {
  turns: (step) => "prompt" in step,
  "with tools": (step) => "prompt" in step && step.permission,
  "with a rejection": (step) => "prompt" in step && [step.permission].flat().includes("reject"),
  "with a failure of the model": (step) => "prompt" in step && repliesOf(step).some(invitesRetry),
  "in a second session": (step) => "prompt" in step && (step.session ?? MAIN) !== MAIN,
  "with something sent meanwhile": (step) => "during" in step,
  "changes of an option or mode": (step) => "set" in step || "mode" in step,
  "idle cancels": (step) => "notify" in step,
  restarts: (step) => "restart" in step,
};

export function coverageOf(steps: Step[]): Record<string, number> {
  const all = allSteps(steps);
  return Object.fromEntries(Object.entries(FEATURES).map(([name, has]) => [name, all.filter(has).length]));
}
