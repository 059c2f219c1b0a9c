import {
  type CancelPoint,
  CHAT,
  type Driver,
  defineScenario,
  HURRIED,
  isInDoubt,
  type PlayedTurn,
  type PromptStep,
  pointName,
  type RunningTurn,
  type ScriptedReply,
  StepRunner,
  type Untried,
  wasStuck,
} from "../src/scripting.js";
import { firstOfEachKind, nameOf, pointsIn, USUAL_SPACING_MS } from "./sweep-points.js";

/** Sets a reply's start apart from its request, and its end from its last word. */
const PAUSE_MS = 15;
/** Keeps the history short. */
const TRIALS_PER_SESSION = 16;
/** Each trial in a turn's first gap needs a new session. Where those are slow to open, they get about this long. */
const OPENING_MS = 6000;
const LEAST_IN_FIRST_GAP = 4;

const PLAIN_COMMAND = "echo hello";

const NO_MODEL =
  "With no scripted model, only the first of each kind of update was tried, and nothing held the turn open: an answer other than cancelled may be a race. --scripted-model adds the model's requests, a second round and the gaps.";
const NO_TOOLS = "The model could call no shell, write or read tool, so the turn had one round.";
const NOT_HELD = "The turn ended before the model's last reply, so an answer other than cancelled may be a race.";

/** Calls that are harmless, as many as are asked for. */
function callsFor(driver: Driver): ((count: number) => ScriptedReply) | undefined {
  if (!driver.mayAllow) return undefined;
  if (driver.hasTool("shell")) return (count) => ({ job: Array.from({ length: count }, () => "brief") });
  if (driver.hasTool("write")) return () => ({ write: { path: "{cwd}/{mark}.txt", content: "Notes.\n" } });
  return driver.hasTool("read") ? (count) => ({ read: driver.file(`notes-${count}.txt`, "Notes.\n") }) : undefined;
}

function richTurn(driver: Driver): PromptStep {
  const calls = callsFor(driver);
  const think = "Thinking. {mark}";
  const last: ScriptedReply = { say: "It all went well, and here is the rest. {mark}", hold: "after-first-token" };
  const model = calls
    ? [{ think, say: "Two at once. {mark}", ...calls(2) }, { say: "One more. {mark}", ...calls(1) }, last]
    : [{ think, ...last }];
  return {
    prompt: "Run the checks. {mark}",
    model: model.map((reply) => ({ ...reply, pauseMs: PAUSE_MS })),
    permission: "allow",
  };
}

/** Runs the turn once without a cancel, and gives the points of it. */
async function survey(
  driver: Driver,
  runner: StepRunner,
  turn: PromptStep,
  onAsked: () => void,
): Promise<{ points: CancelPoint[]; remark?: string }> {
  const during = driver.usesModel ? { steps: [{ wait: "50ms" }] } : undefined;
  await runner.sessions.agent();
  const startedAt = performance.now();
  await runner.sessions.get("main");
  const mostInFirst = Math.max(LEAST_IN_FIRST_GAP, Math.floor(OPENING_MS / (performance.now() - startedAt)));
  const onStart = (running: RunningTurn): void => void running.moments.latchFor("permission").opened.then(onAsked);
  const { boundaries, result, missed } = await runner.turn({ ...turn, during }, { onStart });
  if (!result.stopReason) driver.skip("the turn to be cancelled did not work without a cancel");
  if (!driver.usesModel) return { points: firstOfEachKind(boundaries), remark: NO_MODEL };
  const { points, spacingMs } = pointsIn(boundaries, mostInFirst);
  const remarks = [
    missed && NOT_HELD,
    !callsFor(driver) && NO_TOOLS,
    spacingMs > USUAL_SPACING_MS && `The agent was slow, so the cancels in its gaps were up to ${spacingMs} ms apart.`,
  ];
  return { points, remark: remarks.filter(Boolean).join(" ") || undefined };
}

/** Plays trials one after another in a session, so that each is the prompt after the last one's cancel. */
class Trials {
  /** The kinds of moment, and the parts of the turn, after whose cancel a whole turn has worked. */
  private readonly followedUp = new Set<string | undefined>();
  /** The last cancel has had no whole turn after it. */
  private isOpen = false;

  constructor(
    private readonly runner: StepRunner,
    private readonly turn: PromptStep,
    /** An agent's own model gives no script by which a trial could show that it goes as it should. */
    private readonly followsEach: boolean,
  ) {}

  async play(cancel: CancelPoint, crowded: boolean): Promise<PlayedTurn> {
    const mayBeHarmed = this.isOpen;
    const played = await this.runner.turn({ ...this.turn, cancel }, { crowded });
    const { wasCancelled, result, phase } = played;
    // Such a turn has done what a plain one would, and says nothing of its own point.
    if (mayBeHarmed && !wasCancelled && result.stopReason !== "end_turn") {
      this.isOpen = false;
      await this.leaveSession();
      return this.play(cancel, crowded);
    }
    const signs = [`at ${nameOf(cancel.at)}`, phase];
    const isPlain = wasCancelled && result.stopReason === "cancelled" && !result.stopping?.wasForced;
    const isKnown = isPlain && !this.followsEach && signs.every((sign) => this.followedUp.has(sign));
    this.isOpen = true;
    if (!isKnown && (await this.followUp())) for (const sign of signs) this.followedUp.add(sign);
    return played;
  }

  /** The next trial gets a new session. */
  async leaveSession(): Promise<void> {
    await this.followUp();
    await this.runner.sessions.drop("main");
  }

  /** Lets a plain turn end by itself, unless one just has. Returns whether the session works. */
  async followUp(): Promise<boolean> {
    if (!this.isOpen) return true;
    this.isOpen = false;
    if ((await this.runner.turn(CHAT)).result.stopReason === "end_turn") return true;
    await this.runner.sessions.drop("main");
    return false;
  }
}

export const sweep = defineScenario({
  id: "cancel/sweep",
  process: "shared",
  summary: "Cancels a turn of three rounds at each boundary and inside each gap, and prompts again each time",
  adaptsToModel: true,
  async run(driver) {
    const runner = new StepRunner(driver, HURRIED);
    const asking =
      driver.prompts.tool ?? `Run exactly this shell command once, and do nothing else: \`${PLAIN_COMMAND}\``;
    const turn: PromptStep = driver.usesModel
      ? richTurn(driver)
      : { prompt: asking, model: { shell: PLAIN_COMMAND }, permission: "allow" };
    let tell = (_asks: boolean): void => {};
    driver.showsAsking(new Promise((resolve) => (tell = resolve)));
    const { points, remark } = await survey(driver, runner, turn, () => tell(true)).finally(() => tell(false));
    driver.note({ event: "sweep", points: points.map(pointName), remark });

    const trials = new Trials(runner, turn, !driver.usesModel);
    let last: PlayedTurn | undefined;
    const budgetMs = driver.cancelBudgetMs;
    const provedSlow = new Set<string | undefined>();
    let inSession = 0;
    for (const [index, cancel] of points.entries()) {
      const skip = (reason: Untried): void => driver.note({ event: "untried", point: pointName(cancel), reason });
      const before = cancel.after !== undefined && points[index - 1]?.at === cancel.at ? last : undefined;
      const isShorter = before?.wasCutShort && points[index - 1]?.after;
      if (isShorter || (before && wasStuck(before.result, budgetMs))) {
        skip(isShorter ? "shorter" : "stuck");
        continue;
      }
      // What an agent sets up on first use lies in the first gap of a session's first turn.
      const needsNewSession = cancel.at === "prompt" && cancel.after !== undefined;
      if (inSession++ === TRIALS_PER_SESSION || needsNewSession) {
        inSession = 1;
        await trials.leaveSession();
      }
      last = await trials.play(cancel, true);
      if (!last.wasCancelled) skip("missed");
      await (await runner.sessions.agent()).weighAfter("turn");
      // A slow trial is played again alone, until one in its part of the turn has been slow there too.
      if (!isInDoubt(last.result, budgetMs) || provedSlow.has(last.phase)) continue;
      if (isInDoubt((await trials.play(cancel, false)).result, budgetMs)) provedSlow.add(last.phase);
    }
    await trials.followUp();
  },
});
