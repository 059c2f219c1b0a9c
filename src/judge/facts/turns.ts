// What is special about each turn. One that shows its model's words, keeps its history and ends well has no line.
import { modelEndingOf } from "../../session/model-endings.js";
import type { ClientAnswer, ModelRequest } from "../../session/signals.js";
import { modelBehaved, ranFreely } from "../../session/turn-facts.js";
import type { ModelCall, TranscriptItem, Turn } from "../../session/types.js";
import { clauses, type Line, lineOf, sortedSet, withoutRepeats } from "./line.js";
import { attachmentsIn, changesFrom, lackingOf, type Setup, setupOf, shapeSince } from "./model-use.js";
import { failureOf } from "./requests.js";
import type { Known, Steadier } from "./steady.js";

/** What a turn's requests to the model held. The requests themselves are too large to keep. */
interface Sent {
  setup: Setup;
  attachments: string[];
  /** Of its own earlier rounds. */
  lacking: string[];
}

const PLAN_ENTRIES_KEPT = 10;

export class TurnFacts {
  private readonly sent = new Map<Turn, Sent>();
  /** What the next turn's request held of each. */
  private readonly left = new Map<Turn, string | undefined>();
  private readonly calledClient = new Map<Turn, Set<string>>();

  get first(): { turn: Turn; setup: Setup } | undefined {
    const [[turn, sent] = []] = this.sent;
    return turn && sent && { turn, setup: sent.setup };
  }

  modelRequest(request: ModelRequest): void {
    const { turn, call } = request;
    if (!turn) return;
    const sent = this.sent.get(turn);
    if (!sent && turn.earlier) this.left.set(turn.earlier, leftOf(turn.earlier, request));
    if (!sent)
      this.sent.set(turn, {
        setup: setupOf(request),
        attachments: attachmentsIn(turn, request),
        lacking: [],
      });
    else if (turn.modelCalls.length <= 3 && call.serves === "text" && modelBehaved(turn))
      sent.lacking = lackingOf(turn, request);
  }

  answer({ turn, method }: ClientAnswer): void {
    if (!turn || method === "session/request_permission") return;
    this.calledClient.set(turn, (this.calledClient.get(turn) ?? new Set<string>()).add(method));
  }

  linesOf(turn: Turn, steadier: Steadier, isUsers: boolean): Line[] {
    const { cancel, disturbedBy, at, endedAt, modelCalls } = turn;
    const known = knownIn(turn);
    const ending = turn.ending === "result" ? `ends ${turn.givenStopReason}` : failureOf(turn, steadier, known);
    const left = this.left.get(turn);
    // Unless something held the turn, all of it is a race.
    if (cancel) {
      const calls = sortedSet(turn.toolCalls.map(({ status }) => status)).join(", ");
      const said = cancel.heldBy ? [ending, calls && `leaves its calls ${calls}`, left] : [];
      return lineOf(`cancelled at ${cancel.moment}`, said, [at, cancel.at, endedAt]);
    }
    if (!ranFreely(turn)) return lineOf(`a turn, ${disturbedBy}`, disturbedBy === "eof" ? [] : [ending], [at, endedAt]);
    const { setup, attachments = [], lacking = [] } = this.sent.get(turn) ?? {};
    const first = this.first;
    const changes = first && setup ? changesFrom(first.setup, setup, steadier) : [];
    if (first && setup && first.turn.mode !== turn.mode && first.setup.instructions !== setup.instructions)
      changes.push("another system prompt");
    const words = (text: string): string =>
      isUsers || turn.command ? steadier.whole(text, known) : steadier.gist(text, known);
    const shown = shownIn(turn, words).join(", ");
    const isReplayedInto = turn.actions.some(({ method }) => /^session\/(load|resume)$/.test(method ?? ""));
    const called = sortedSet(this.calledClient.get(turn) ?? []);
    const isRetried = !modelBehaved(turn) && turn.ending !== "abandoned";
    return lineOf(
      labelOf(turn, first?.turn),
      [
        turn.script && modelCalls.length === 0 && "does not ask its model",
        changes.length > 0 && `asks with ${changes.join(", ")}`,
        turn.attachments.length > 0 && setup && `the model gets ${attachments.join(", ") || "none of it"}`,
        lacking.length > 0 && `the next round lacks its ${lacking.join(", ")}`,
        isRetried && repeatsIn(modelCalls),
        called.length > 0 && `calls ${called.join(", ")}`,
        !isReplayedInto && shown !== servedIn(turn).join(", ") && `shows ${shown || "nothing"}`,
        (turn.givenStopReason !== "end_turn" || !modelBehaved(turn)) && ending,
        left,
      ],
      [at, modelCalls[0]?.at, turn.firstOutputAt, endedAt],
    );
  }
}

function labelOf(turn: Turn, first: Turn | undefined): string {
  const ending = modelBehaved(turn) ? undefined : modelEndingOf(turn)?.description;
  return clauses(
    [
      turn.command ? `/${turn.command}` : ending ? `the model ${ending}` : "a turn",
      turn.attachments.length > 0 && `with ${sortedSet(turn.attachments).join(" and ")}`,
      first && turn.mode !== first.mode && `in the mode ${turn.mode}`,
      turn.afterRestore && `after ${turn.afterRestore.method}`,
    ],
    " ",
  );
}

function repeatsIn(calls: ModelCall[]): string | undefined {
  const failed = calls.filter(({ serves }) => serves !== "text" && serves !== "tools").length;
  return failed > 1 ? `asks ${failed} times` : undefined;
}

/** What is left of a turn in the next one's request, unless it ended well and is all there, or a race decided. */
function leftOf(earlier: Turn, request: ModelRequest): string | undefined {
  if (!earlier.endedAt || earlier.modelCalls.length === 0 || earlier.disturbedBy) return undefined;
  if (earlier.cancel && !earlier.cancel.heldBy) return undefined;
  if (earlier.cancel || !modelBehaved(earlier)) {
    const shape = shapeSince(earlier, request);
    return shape && `the history keeps ${shape}`;
  }
  const lacking = lackingOf(earlier, request);
  return lacking.length > 0 ? `the history lacks its ${lacking.join(", ")}` : undefined;
}

function knownIn({ modelCalls, childCalls, prompt }: Turn): Known[] {
  const calls = [...modelCalls, ...childCalls].slice(0, 20);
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

function shownIn({ transcript, modelCalls }: Turn, words: (text: string) => string): string[] {
  const runs: { type: TranscriptItem["type"]; items: TranscriptItem[] }[] = [];
  for (const item of transcript.items) {
    if (item.type === "user" || item.type === "terminal") continue;
    if (runs.at(-1)?.type === item.type) runs.at(-1)?.items.push(item);
    else runs.push({ type: item.type, items: [item] });
  }
  const hasBroken = modelCalls.some(brokeOff);
  return withoutRepeats(
    runs.flatMap(({ type, items }) => {
      if (type === "tool_call") return "calls";
      if (type === "plan") return `a plan (${planOf(items.at(-1))})`;
      const whole = items.map(({ text }) => text).join("");
      const said = words(whole);
      const own = type === "agent" ? "answer" : "reasoning";
      const others = sortedSet(items.flatMap(({ attachments }) => attachments));
      if (said === `“<${own}>”`) return hasBroken ? others : [own, ...others];
      const rest = hasBroken ? said.replace(/ ?<answer> ?/g, "") : said;
      return whole.trim() === "" ? others : [type === "agent" ? rest : `a thought ${rest}`, ...others];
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
