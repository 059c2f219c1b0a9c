// What a later request holds of the calls and results that earlier ones held, with a restart between them or none.

import type { Violation } from "../../judge/engine/rule.js";
import type { ModelRequest } from "../../session/signals.js";
import { turnsBefore } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { sumOf } from "../../support/lists.js";
import { listed, show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import type { MessageOutline, PartOutline } from "../../trace/outline.js";
import { marksHeld, partsOf } from "./requests.js";

/** Its message is to follow "the request to the model". */
type Flaw = Violation & { message: string };

const isHeldIn = (held: Set<string>, { marks = [] }: PartOutline): boolean => marks.some((mark) => held.has(mark));

/** Only a result with a mark counts, since that is found also where the agent retells its history as text. */
export function lostRoundIn({ messages }: ModelRequest, held: Set<string>, earlier: Turn): Flaw | undefined {
  const lost = earlier.modelCalls
    .flatMap(({ followUp }) => followUp?.parts ?? [])
    .filter((part) => part.kind === "result" && part.marks && !isHeldIn(held, part));
  const prompt = show(earlier.prompt, 60);
  if (lost.length === 0) return undefined;
  const ids = new Set(partsOf(messages).flatMap(({ kind, id }) => (kind === "call" || kind === "result" ? [id] : [])));
  return lost.every(({ id }) => ids.has(id))
    ? {
        subject: "tool-output",
        severity: "note",
        message: `still holds a tool call of the earlier turn ${prompt}, but no longer its output.`,
        fix: "Keep a tool's output in the history until the context is nearly full.",
      }
    : {
        subject: "tool-round",
        message: `has neither a tool call of the earlier turn ${prompt} nor its result, so the model does not know what it did.`,
        fix: "Keep tool calls and their results in the history too, not only text, and store them with the session.",
      };
}

const NAMES: Partial<Record<PartOutline["kind"], string>> = {
  text: "an earlier message",
  reasoning: "the model's earlier reasoning",
  call: "an earlier tool call",
  result: "an earlier tool call's result",
  image: "an earlier image",
};
const STORE_AS_SENT = "Store the history in the form in which you send it to the model, and restore that unchanged.";

const TURNS_COMPARED = 50;

/** The marks in what the user and the model have said before a turn. A file's name may have one too, and is none of these. */
const spokenBefore = (turn: Turn | undefined): Set<string> =>
  new Set(
    (turn ? turnsBefore(turn, TURNS_COMPARED) : []).flatMap(({ marks, modelCalls }) => [
      ...marks.flatMap(({ mark, isAddress }) => (isAddress ? [] : mark)),
      ...modelCalls.flatMap(({ text }) => marksIn(text)),
    ]),
  );

/** Other texts are the agent's own, such as a list of the folder's files, which it may write afresh. */
function conversationIn(messages: MessageOutline[], spoken: Set<string>): Map<string, PartOutline> {
  const counts = new Map<string, number>();
  const parts = partsOf(messages.filter(({ role }) => role !== "system")).flatMap((part): [string, PartOutline][] => {
    const isSpeech = part.kind === "text" || part.kind === "reasoning";
    const isOwn = part.kind === "text" ? !isHeldIn(spoken, part) : isSpeech && !part.marks;
    if (!NAMES[part.kind] || isOwn) return [];
    const sort = isSpeech ? `${part.kind} ${part.marks?.at(-1)}` : part.kind;
    counts.set(sort, (counts.get(sort) ?? 0) + 1);
    return [[`${sort} ${counts.get(sort)}`, part]];
  });
  return new Map(parts);
}

/** Only what was history already is compared, since an agent may treat the running turn otherwise. */
function changedHistory(before: ModelRequest, after: ModelRequest): Flaw | undefined {
  const spoken = spokenBefore(before.turn);
  const [live, restored] = [
    conversationIn(before.messages.slice(0, before.promptAt ?? 0), spoken),
    conversationIn(after.messages, spoken),
  ];
  const held = marksHeld(after.messages);
  const [oldest] = live.values();
  // The agent may keep only so many turns.
  if (!oldest || !isHeldIn(held, oldest)) return undefined;
  const changes = [...live].flatMap(([key, part]) => {
    const twin = restored.get(key);
    const what = NAMES[part.kind];
    if (twin && twin.digest === part.digest && twin.failed === part.failed) return [];
    if (twin && part.failed && !twin.failed) return { isGrave: true, how: `no longer flags ${what} as an error` };
    const isLost = part.marks ? !isHeldIn(held, part) : !twin;
    if (isLost) return { isGrave: part.kind !== "reasoning", how: `lacks ${what}` };
    const lengths = twin && twin.length !== part.length ? ` (${twin.length} characters for ${part.length})` : "";
    return { isGrave: false, how: `holds ${what} in another form${lengths}` };
  });
  const change = changes.find(({ isGrave }) => isGrave) ?? changes[0];
  return (
    change && {
      subject: change.isGrave ? "restored" : "restored-form",
      severity: change.isGrave ? undefined : "note",
      message: `${change.how}, unlike the last request before it.`,
      fix: STORE_AS_SENT,
    }
  );
}

const instructionsIn = ({ messages }: ModelRequest): number =>
  sumOf(partsOf(messages.filter(({ role }) => role === "system")).map(({ length }) => length));

/** The words of its instructions may hold the time, and an MCP server may be yet to connect. */
function lostSetup(before: ModelRequest, after: ModelRequest): Flaw | undefined {
  const [live, restored] = [before.turn, after.turn];
  if (before.model !== after.model || live?.mode !== restored?.mode) return undefined;
  const hasClientsPrompt = before.messages.some(
    ({ role, parts }) => role === "system" && parts.some(({ marks }) => marks),
  );
  const names = new Set(after.tools.map(({ name }) => name));
  const tools = before.tools.flatMap(({ name, marks }) => (marks || names.has(name) ? [] : name));
  const fix = "Set a restored session up with the code that sets up a new one.";
  if (!hasClientsPrompt && 2 * instructionsIn(after) < instructionsIn(before))
    return {
      subject: "restored-instructions",
      message: `has ${instructionsIn(after)} characters of system prompt, where the last request before it had ${instructionsIn(before)}.`,
      fix,
    };
  if (tools.length === 0) return undefined;
  return {
    subject: "restored-tools",
    severity: after.tools.length > 0 ? "note" : undefined,
    message: `no longer offers ${listed(tools.map((name) => show(name)))}.`,
    fix,
  };
}

/** Sets the first request after a load or a resume against the last one before it. */
export class Restarts {
  private readonly latest = new Map<string, ModelRequest>();

  /** Must be given each request of each turn. */
  flawsIn(request: ModelRequest, turn: Turn): Flaw[] {
    const before = this.latest.get(turn.session.id);
    // Beside requests that offer tools, one with none may be a side call that went unrecognised.
    if (request.tools.length > 0 || !before?.tools.length) this.latest.set(turn.session.id, request);
    const hasDigests = before && partsOf(before.messages).every(({ digest }) => digest);
    if (!turn.afterRestore || !hasDigests || before.turn !== turn.earlier) return [];
    return [changedHistory(before, request), lostSetup(before, request)].flatMap((flaw) =>
      flaw ? { ...flaw, evidence: [before.call.at] } : [],
    );
  }
}
