// Finds the prompt that a request is about, however the agent has wrapped or restated it.
import { followsCall, isUsersText, type PlacedPart } from "./request.js";
import type { Script } from "./script.js";
import { searchIn } from "./wrapping.js";

export interface TurnRequest {
  script: Script;
  /** Which message holds the turn's prompt, and the text that it is in. Absent if it is not ahead of the turn's calls. */
  promptAt?: number;
  prompt?: string;
  /** What the request holds after the prompt, or from a summary of the turn on. */
  since: PlacedPart[];
  /** It lacks the prompt, and is about the turn only in that the turn waits for it. */
  isReworded?: true;
}

const SHORT_PROMPT = 16;

const hasLine = (text: string, line: string): boolean =>
  text.includes(line) && text.split("\n").some((own) => own.trim() === line);

/** `mayWork` if the request lets the model do work. Only such a one is searched for a task among its instructions. */
export function findTurn(parts: PlacedPart[], scripts: Script[], mayWork: boolean): TurnRequest | undefined {
  const found = byPrompt(parts, scripts);
  const asUsers = (part: PlacedPart): PlacedPart => (part.role === "system" ? { ...part, role: "user" } : part);
  const known =
    unlessOver(found) ??
    bySummary(parts, scripts) ??
    byResult(parts, scripts) ??
    (mayWork ? unlessOver(byPrompt(parts.map(asUsers), scripts)) : undefined) ??
    found;
  const turn = byWaiting(parts, scripts, known) ?? known;
  const summary = turn?.script.summaryIn(parts.slice(0, parts.length - turn.since.length));
  return turn && summary ? { ...turn, since: parts.slice(summary.index) } : turn;
}

const unlessOver = (found: TurnRequest | undefined): TurnRequest | undefined =>
  found?.script.state === "over" ? undefined : found;

function byPrompt(parts: PlacedPart[], scripts: Script[]): TurnRequest | undefined {
  const latest = latestPrompt(parts, scripts);
  return latest && fromFirstStatement(latest.script, latest.index, parts);
}

/** A summary that was written during a turn may be all that is left of its prompt, in a message of any role. */
function bySummary(parts: PlacedPart[], scripts: Script[]): TurnRequest | undefined {
  for (const script of scripts) {
    const marks = script.state === "over" ? [] : [...script.standIns];
    const index = parts.findLastIndex(({ text }) => marks.some((mark) => text?.includes(mark)));
    if (index >= 0) return { script, since: parts.slice(index) };
  }
  return undefined;
}

/** A provider may keep the prompt, or a summary may have taken its place. Then the results of our calls are left. */
function byResult(parts: PlacedPart[], scripts: Script[]): TurnRequest | undefined {
  const last = parts.findLast((part) => part.kind === "result" || isUsersText(part));
  const script = last?.id === undefined ? undefined : scripts.findLast((known) => known.hasMade(last.id));
  return script && { script, since: parts };
}

/** An agent may put words of its own in a prompt's place. Then the user's last text stands for the one that waits. */
function byWaiting(parts: PlacedPart[], scripts: Script[], known: TurnRequest | undefined): TurnRequest | undefined {
  const waiting = scripts.filter(({ scripted, hasEnded }) => scripted.rewording && !hasEnded);
  const [script, rival] = waiting.length > 1 ? waiting.filter(({ lastRequest }) => !lastRequest) : waiting;
  const latest = waiting.length > 0 ? parts.findLastIndex(isUsersText) : -1;
  if (latest < 0) return undefined;
  // A request that only a result ties to its turn still has the agent's words for the prompt.
  if (known?.script.wasReworded && known.promptAt === undefined) return fromFirstStatement(known.script, latest, parts);
  if (!script || rival) return undefined;
  const mayFollow = (earlier: Script): boolean =>
    earlier.state === "over" || (earlier.hasEnded && script.scripted.rewording === "usual");
  // The history holds earlier prompts, but something new must follow them.
  if (known && !(mayFollow(known.script) && known.promptAt !== undefined && known.since.some(isUsersText)))
    return undefined;
  return { ...fromFirstStatement(script, latest, parts), isReworded: true };
}

/** An agent may restate its task after a round of tools. The turn's rounds still count from where it began. */
function fromFirstStatement(script: Script, latest: number, parts: PlacedPart[]): TurnRequest {
  const at = (index: number): TurnRequest => ({
    script,
    promptAt: parts[index]?.message,
    prompt: parts[index]?.text,
    since: parts.slice(index + 1),
  });
  const firstCall = script.callsMade > 0 ? firstCallOf(script, parts, latest) : -1;
  if (firstCall < 0 || firstCall > latest) return at(latest);
  const statesPrompt = (part: PlacedPart): boolean =>
    isUsersText(part) && script.scripted.signs.some((sign) => searchIn(part.text ?? "")(sign) !== undefined);
  const first = parts.slice(0, firstCall).findLastIndex(statesPrompt);
  return first < 0 ? { script, since: parts.slice(firstCall) } : at(first);
}

/** Where calls do not have our ids, the turn's are the last ones, as many as it has made. */
function firstCallOf(script: Script, parts: PlacedPart[], prompt: number): number {
  const byId = parts.findIndex(({ id }) => script.hasMade(id));
  if (byId >= 0 || !followsCall(parts.slice(0, prompt))) return byId;
  const calls = parts.flatMap(({ kind, id }, index) => (kind === "call" ? { id, index } : []));
  const first = calls.at(-script.callsMade);
  return !first || script.wasBrokenOff || parts.slice(prompt).some(({ kind }) => kind === "call") ? -1 : first.index;
}

/** A request holds the whole history, so the prompt that comes last in it is the current one. */
function latestPrompt(parts: PlacedPart[], scripts: Script[]): { script: Script; index: number } | undefined {
  // A prompt such as "ok" is also in words of the agent's own, so where it has a line to itself, only that counts.
  const short = new Set(
    scripts.flatMap(({ scripted }) => scripted.signs).filter((sign) => sign && sign.length < SHORT_PROMPT),
  );
  const alone = [...short].filter((sign) => parts.some((part) => isUsersText(part) && hasLine(part.text ?? "", sign)));
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index] as PlacedPart;
    if (!isUsersText(part)) continue;
    const { text = "" } = part;
    const charactersAfter = searchIn(text);
    // A prompt with no text is in every message, so it counts only while its turn runs.
    const counts = (sign: string, { state }: Script): boolean =>
      sign ? !alone.includes(sign) || hasLine(text, sign) : state === "running";
    const places = scripts.flatMap((script) =>
      script.scripted.signs.flatMap((sign) => {
        const after = counts(sign, script) ? charactersAfter(sign) : undefined;
        return after === undefined ? [] : { script, after };
      }),
    );
    const latest = places.sort((a, b) => b.after - a.after).at(-1);
    if (latest) return { script: latest.script, index };
  }
  return undefined;
}
