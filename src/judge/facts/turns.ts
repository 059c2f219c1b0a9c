// What is special about each turn. One that shows its model's words, keeps its history and ends well has no line.
import { modelEndingOf } from "../../session/model-endings.js";
import type { ClientAnswer, ModelRequest } from "../../session/signals.js";
import {
  modelBehaved,
  modelSaidNothing,
  optionsChanged,
  permissionWithheld,
  ranFreely,
  wasAnswered,
} from "../../session/turn-facts.js";
import type { ItemType, ModelCall, TranscriptItem, Turn } from "../../session/types.js";
import { counted } from "../../support/text.js";
import { OUTAGE } from "../../trace/events.js";
import { callsLeftBy, laterResults, resultsIn, stoppedBy } from "./cancels.js";
import { clauses, type Line, lineOf, sortedSet, type Telling, withoutRepeats } from "./line.js";
import { attachmentsIn, changesFrom, lackingOf, type Setup, setupOf, shapeSince } from "./model-use.js";
import type { Planted } from "./planted.js";
import { failureOf } from "./requests.js";
import { failuresIn, keepsAsking, satOutWait } from "./retries.js";
import type { Known, Steadier } from "./steady.js";

/** What a turn's requests to the model held. The requests themselves are too large to keep. */
interface Sent {
  setup: Setup;
  attachments: string[];
  instructions: string[];
  /** Of its own earlier rounds. */
  lacking: string[];
}

const PLAN_ENTRIES_KEPT = 10;
const OWN_WORDS_KEPT = 10;

/** Where the answer to a request in mid-turn falls among its chunks is a race. */
const wasMeddledWith = ({ actions }: Turn): boolean => actions.some(({ request, elsewhere }) => request && !elsewhere);

export class TurnFacts {
  private readonly sent = new Map<Turn, Sent>();
  /** What the next turn's request held of each. */
  private readonly left = new Map<Turn, string | undefined>();
  /** How the next turn's request words the results of a cancelled one's calls. */
  private readonly results = new Map<Turn, string[]>();
  private readonly calledClient = new Map<Turn, Set<string>>();

  constructor(private readonly planted: Planted) {}

  get first(): { turn: Turn; setup: Setup } | undefined {
    const [[turn, sent] = []] = this.sent;
    return turn && sent && { turn, setup: sent.setup };
  }

  modelRequest(request: ModelRequest): void {
    const { turn, call } = request;
    if (!turn) return;
    const sent = this.sent.get(turn);
    if (!sent && turn.earlier) this.left.set(turn.earlier, leftOf(turn.earlier, request));
    if (!sent && turn.earlier?.cancel) this.results.set(turn.earlier, resultsIn(request));
    if (!sent)
      this.sent.set(turn, {
        setup: setupOf(request),
        attachments: attachmentsIn(turn, request),
        instructions: turn.earlier && !turn.afterRestore ? [] : this.planted.toldIn(request),
        lacking: [],
      });
    else if (turn.modelCalls.length <= 3 && call.serves === "text" && modelBehaved(turn))
      sent.lacking = lackingOf(turn, request);
  }

  answer({ turn, method }: ClientAnswer): void {
    if (!turn || method === "session/request_permission") return;
    this.calledClient.set(turn, (this.calledClient.get(turn) ?? new Set<string>()).add(method));
  }

  /** What it says that its model did not. */
  ownWordsOf(turn: Turn, steadier: Steadier): Line[] {
    const { transcript, modelCalls, firstOutputAt, at } = turn;
    if (!ranFreely(turn) || !wasAnswered(turn) || modelCalls.length === 0 || wasMeddledWith(turn) || keepsAsking(turn))
      return [];
    return runsIn(transcript.items)
      .filter(({ type }) => type === "agent" || type === "thought")
      .flatMap(({ text }) => steadier.ownIn(text, knownIn(turn)))
      .slice(0, OWN_WORDS_KEPT)
      .flatMap((words) => lineOf("its own words", [words], [at, firstOutputAt]));
  }

  linesOf(turn: Turn, steadier: Steadier, { isUsers, isHardship }: Telling, setting: string | undefined): Line[] {
    const { cancel, disturbedBy, at, endedAt, modelCalls } = turn;
    const known = knownIn(turn);
    const ending =
      turn.ending === "result" ? `ends ${turn.givenStopReason}` : failureOf(turn, (text) => steadier.gist(text, known));
    const left = this.left.get(turn);
    // Unless something held the turn, all of it is a race.
    if (cancel && turn.probe !== OUTAGE) {
      const words = isHardship ? (text: string): string => steadier.opening(text, known) : undefined;
      const said = cancel.heldBy
        ? [
            ending,
            callsLeftBy(turn, words),
            ...stoppedBy(turn),
            left,
            words && laterResults(turn, this.results.get(turn), words),
          ]
        : [satOutWait(turn) && "answers only once the wait is over"];
      return lineOf(`cancelled at ${cancel.moment}`, said, [at, cancel.at, endedAt]);
    }
    if (keepsAsking(turn)) return lineOf(`the model's reply is ${failuresIn(turn)[0]?.serves}`, ["keeps asking"], [at]);
    if (!ranFreely(turn)) return lineOf(`a turn, ${disturbedBy}`, disturbedBy === "eof" ? [] : [ending], [at, endedAt]);
    const { setup, attachments = [], instructions = [], lacking = [] } = this.sent.get(turn) ?? {};
    const first = this.first;
    const hasChosen = setting !== undefined && !isHardship;
    const changes = first && setup ? changesFrom(first.setup, setup, hasChosen) : [];
    const shown = shownIn(turn, steadier, isUsers).join(", ");
    const called = isHardship ? [] : sortedSet(this.calledClient.get(turn) ?? []);
    return lineOf(
      labelOf(turn, setting),
      [
        turn.script && modelCalls.length === 0 && "does not pass it to its model",
        changes.length > 0 && `asks with ${changes.join(", ")}`,
        turn.attachments.length > 0 && setup && `the model gets ${attachments.join(", ") || "none of it"}`,
        ...instructions,
        instructions.length > 0 && setup && `the system prompt has ${counted(setup.sentences, "sentence")}`,
        lacking.length > 0 && `the next round lacks its ${lacking.join(", ")}`,
        !modelBehaved(turn) && repeatsIn(turn),
        modelEndingOf(turn)?.kind === "tool-loop" && `stops after ${modelCalls.length} rounds`,
        called.length > 0 && `calls ${called.join(", ")}`,
        !wasMeddledWith(turn) && shown !== servedIn(turn).join(", ") && `shows ${shown || "nothing"}`,
        !isUsers && !modelBehaved(turn) && this.ownWordsOf(turn, steadier).length > 0 && "says so",
        (turn.givenStopReason !== "end_turn" || !modelBehaved(turn)) && ending,
        left,
      ],
      [at, modelCalls[0]?.at, turn.firstOutputAt, endedAt],
    );
  }
}

/** How a turn's session is set otherwise than a new one, if it is. */
export function settingOf(turn: Turn, usualMode: string | undefined): string | undefined {
  const { mode, choices, first = turn, connection } = turn;
  const options = optionsChanged(turn, first).filter((id) => choices[id] !== mode);
  return (
    clauses(
      [
        mode !== usualMode && `in the mode ${mode}`,
        ...options.map((id) => `with ${id} ${choices[id]}`),
        connection.flags && `with ${connection.flags.join(" ")}`,
      ],
      " ",
    ) || undefined
  );
}

function labelOf(turn: Turn, setting: string | undefined): string {
  const ending = modelBehaved(turn) ? undefined : modelEndingOf(turn)?.description;
  return clauses(
    [
      /^\/[\w:-]{1,60}/.exec(turn.prompt)?.[0] ??
        (ending ? `the model ${ending}` : modelSaidNothing(turn) ? "the model said nothing" : "a turn"),
      turn.attachments.length > 0 && `with ${sortedSet(turn.attachments).join(" and ")}`,
      permissionWithheld(turn) && "with a call refused",
      setting,
      turn.afterRestore && `after ${turn.afterRestore.method}`,
    ],
    " ",
  );
}

function repeatsIn(turn: Turn): string | undefined {
  const { length } = failuresIn(turn);
  return length > 1 ? `asks ${length} times` : turn.modelCalls.at(-1)?.serves === "text" ? "asks again" : undefined;
}

/** What is left of a turn in the next one's request, unless it ended well and is all there, or a race decided. */
function leftOf(earlier: Turn, request: ModelRequest): string | undefined {
  if (isCommand(earlier)) return leftByCommand(earlier, request);
  if (!earlier.endedAt || earlier.modelCalls.length === 0 || earlier.disturbedBy) return undefined;
  if ((earlier.cancel && !earlier.cancel.heldBy) || wasMeddledWith(earlier)) return undefined;
  if (earlier.cancel || !modelBehaved(earlier) || modelSaidNothing(earlier)) {
    const shape = shapeSince(earlier, request);
    return shape && `the history keeps ${shape}`;
  }
  const lacking = lackingOf(earlier, request);
  return lacking.length > 0 ? `the history lacks its ${lacking.join(", ")}` : undefined;
}

const isCommand = ({ prompt }: Turn): boolean => prompt.startsWith("/");

/** What a slash command has left of the plain turn before it. */
function leftByCommand({ earlier }: Turn, request: ModelRequest): string | undefined {
  if (!earlier || isCommand(earlier) || !ranFreely(earlier) || !modelBehaved(earlier)) return undefined;
  const lacking = lackingOf(earlier, request);
  return lacking.length > 0 ? `the history then lacks the earlier ${lacking.join(", ")}` : undefined;
}

function knownIn({ modelCalls, childCalls, prompt }: Turn): Known[] {
  const calls = [...modelCalls, ...childCalls].filter(({ text, reply }) => text || reply?.reasoning).slice(0, 20);
  const known = calls.flatMap(({ text = "", reply }): Known[] => [
    [text, "<answer>"],
    [reply?.reasoning ?? "", "<reasoning>"],
  ]);
  return [...known, ...(prompt.startsWith("/") ? [] : [[prompt, "<prompt>"] as Known])];
}

/** How much of a reply that broke off gets through is a race. */
const brokeOff = ({ serves }: ModelCall): boolean => /^(cut|stream-error|no-finish)$/.test(serves);

function servedIn({ modelCalls }: Turn): string[] {
  const hasBroken = modelCalls.some(brokeOff);
  return withoutRepeats(
    modelCalls.flatMap(({ text, reply }) => [
      ...(reply?.reasoning && !hasBroken ? ["reasoning"] : []),
      ...(text?.trim() && !hasBroken ? ["answer"] : []),
      ...(reply?.calls.length ? ["calls"] : []),
    ]),
  );
}

/** Items of one type that follow each other, since the bounds of a message may be those of its chunks. */
function runsIn(items: readonly TranscriptItem[]): { type: ItemType; text: string; items: TranscriptItem[] }[] {
  const runs: ReturnType<typeof runsIn> = [];
  for (const item of items.filter(({ type }) => type !== "user" && type !== "terminal")) {
    if (runs.at(-1)?.type !== item.type) runs.push({ type: item.type, text: "", items: [] });
    const run = runs.at(-1) as (typeof runs)[number];
    run.text += item.text;
    run.items.push(item);
  }
  return runs;
}

function shownIn(turn: Turn, steadier: Steadier, isUsers: boolean): string[] {
  const { transcript, modelCalls } = turn;
  const known = knownIn(turn);
  const hasBroken = modelCalls.some(brokeOff);
  return withoutRepeats(
    runsIn(transcript.items).flatMap(({ type, text, items }) => {
      if (type === "tool_call") return "calls";
      if (type === "plan") return `a plan (${planOf(items.at(-1))})`;
      const others = sortedSet(items.flatMap(({ attachments }) => attachments));
      if ((isUsers || modelCalls.length === 0) && steadier.ownIn(text, known).length > 0)
        return [clauses([type === "thought" && "the thought", steadier.whole(text, known, isUsers)], " "), ...others];
      const ours = [...steadier.masked(text, known).matchAll(/<(answer|reasoning|prompt)>/g)].map(([, what]) => what);
      const placed = (what = ""): string =>
        (what !== "reasoning") === (type === "agent")
          ? what
          : `${what} as ${type === "agent" ? "a message" : "a thought"}`;
      return [...(hasBroken ? [] : ours.map(placed)), ...others];
    }),
  );
}

const planOf = ({ entries, status }: Partial<TranscriptItem> = {}): string =>
  status ??
  entries
    ?.slice(0, PLAN_ENTRIES_KEPT)
    .map((entry) => entry.status)
    .join(", ") ??
  "text";
