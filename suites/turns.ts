import {
  AWKWARD_LINES,
  CHUNK_WAIT_MS,
  type Driver,
  type Job,
  type ModelStep,
  PATIENCE,
  type PromptOptions,
  type RunningTurn,
  type Session,
  type TurnResult,
} from "../src/scripting.js";

export const HELD: ModelStep = { say: "One, two, three, four, five, six, seven, eight.", hold: "after-first-token" };

export const TOO_QUICK = "the turn ended before anything could be sent during it";

/** Text with a mark for the rules to follow. Only the scripted model shows where marks go, so a real one gets none. */
export const marked = (driver: Driver, text: string): string =>
  driver.servesModel ? `${text} (${driver.mark()})` : text;

/** The same, and then text that careless code damages. It comes last, so that an excerpt in a report is still plain. */
export const awkward = (driver: Driver, text: string): string =>
  driver.servesModel ? `${marked(driver, text)}\n\n${AWKWARD_LINES}` : text;

export const answer = (driver: Driver): ModelStep => ({ say: `${awkward(driver, "Here is the answer.")} See \`x\`.` });
export const thought = (driver: Driver): ModelStep => ({ think: awkward(driver, "Let me think about this first.") });

/** A turn with no tools, whose prompt and answer are marked and awkward. */
export function chat(driver: Driver, session: Session, step: ModelStep = {}): Promise<TurnResult> {
  return session.prompt(awkward(driver, driver.prompts.text), { model: { ...answer(driver), ...step } });
}

/** A prompt, and a script to match, that ask for a job to be run. Any agent may ignore the prompt. */
export function askToRun(driver: Driver, job: Job, options: PromptOptions = {}): [string, PromptOptions] {
  const prompt = driver.prompts.tool ?? `Run exactly this shell command once, and do nothing else: \`${job.command}\``;
  return [marked(driver, prompt), { model: [{ shell: job.command }, answer(driver)], watch: [job], ...options }];
}

/** A turn in which a long job is running. If none starts, the turn is let end. */
export async function startCommand(driver: Driver, session: Session, words: string): Promise<RunningTurn | undefined> {
  const job = driver.job({ long: true });
  const turn = session.start(words, { model: [{ shell: job.command }, HELD], watch: [job], permission: "allow" });
  // An agent may start it in the background, and ask its model again at once.
  if ((await turn.reaches(["command", "held"])) && (await turn.reaches("command", PATIENCE.workAfterCancel)))
    return turn;
  turn.release();
  await turn.finish();
  return undefined;
}

/** Waits until a turn that was started with `HELD` is in mid-stream. False if it ended first. */
export async function isMidStream(driver: Driver, turn: RunningTurn): Promise<boolean> {
  if (!driver.usesModel) return turn.reaches("chunk");
  if (await turn.reaches("held")) await turn.reaches("chunk", CHUNK_WAIT_MS);
  return !turn.isOver;
}

/** Does something in the middle of a long turn, then lets the turn end by itself. False if it ended too soon for that. */
export async function duringTurn(
  driver: Driver,
  session: Session,
  act: (turn: RunningTurn) => Promise<unknown>,
): Promise<boolean> {
  const turn = session.start(marked(driver, driver.prompts.long), {
    model: { ...HELD, say: marked(driver, HELD.say ?? "") },
  });
  const isRunning = await isMidStream(driver, turn);
  if (isRunning) await act(turn);
  turn.release();
  await turn.finish();
  return isRunning;
}
