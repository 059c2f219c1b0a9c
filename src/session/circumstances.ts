import { asksForReplay } from "../protocol/methods.js";
import { objectsAt } from "../support/json.js";
import { listed, show } from "../support/text.js";
import { sentDuring } from "./client-actions.js";
import type { ClientRequest, Excerpt, Turn } from "./types.js";

/** Something that may have left its mark on a session's history. */
export interface Circumstance {
  /** `cancel`, `rejection`, `model-error`, `token-limit`, `full-context`, `refusal`, `load` or `resume`. */
  kind: string;
  /** The same in words, to follow "after". */
  phrase: string;
  at: Excerpt;
}

/** This is asked at every request of a turn, so only its latest rounds are searched. */
const LOOKED_AT = 50;

/** What went otherwise than plainly in a turn, up to the event numbered `until`. */
export function circumstanceIn(turn: Turn, until = Number.POSITIVE_INFINITY): Circumstance | undefined {
  const { cancel, givingUpAt, permissions, modelCalls } = turn;
  const stoppedAt = cancel?.at ?? givingUpAt;
  const withheld = permissions.slice(-LOOKED_AT).find(({ answer }) => answer && answer !== "allowed");
  const ending = modelCalls.slice(-LOOKED_AT).find(({ serves }) => serves !== "text" && serves !== "tools");
  const during = {
    permission: " at a permission request",
    form: " at a form",
    command: " during a command",
    model: "",
  }[cancel?.heldBy ?? "model"];
  const [kind, phrase] = ENDINGS.get(ending?.serves) ?? ["model-error", "a failure of the model"];
  return [
    stoppedAt && { kind: "cancel", phrase: `a cancel${during}`, at: stoppedAt },
    withheld?.answeredAt && {
      kind: "rejection",
      phrase: withheld.answer === "error" ? "a permission request failed" : "a tool was not allowed",
      at: withheld.answeredAt,
    },
    ending && { kind, phrase, at: ending.at },
  ].find((circumstance) => circumstance !== undefined && circumstance.at.event < until);
}

const ENDINGS = new Map<string | undefined, [string, string]>([
  ["max-tokens", ["token-limit", "the model hit its token limit"]],
  ["context-overflow", ["full-context", "a full context"]],
  ["refusal", ["refusal", "the model refused"]],
]);

/** What happened last before an event of a turn: in the turn itself, between it and the one before, or in that one. */
export function circumstanceBefore(turn: Turn, at: Excerpt): Circumstance | undefined {
  const { afterRestore: restore, earlier } = turn;
  const restored = restore && {
    kind: asksForReplay(restore) ? "load" : "resume",
    phrase: restore.method,
    at: restore.at,
  };
  const changed =
    earlier && earlier.modelOption !== turn.modelOption
      ? { kind: "model-change", phrase: "a change of model", at: turn.at }
      : undefined;
  return circumstanceIn(turn, at.event) ?? restored ?? changed ?? (earlier && circumstanceIn(earlier));
}

/** What the client sent to a turn's own session before the turn was over. */
export const sentInto = (turn: Turn): { method: string }[] =>
  sentDuring(turn).filter(({ elsewhere, at }) => !elsewhere && at.event < (turn.endedAt?.event ?? 0));

/** Sentences on what was special about a request that was never answered, each with a space in front. */
export function whereItStood({ turn, params, timeout }: ClientRequest): string {
  const last = turn?.modelCalls.at(-1);
  const tools = last?.reply?.calls.map(({ name }) => show(name, 80)) ?? [];
  const sent = turn ? sentInto(turn) : [];
  return [
    objectsAt(params, "mcpServers").length > 0 && "It named MCP servers.",
    tools.length > 0 && `The model had just called ${listed(tools)}.`,
    timeout?.children.length &&
      `It may be waiting for ${listed(timeout.children.map((command) => show(command, 200)))}, which it had started and which still ran.`,
    sent.length > 0 &&
      `During the turn, the client had sent ${listed([...new Set(sent.map(({ method }) => method))])}.`,
  ]
    .flatMap((sentence) => (sentence ? ` ${sentence}` : []))
    .join("");
}
