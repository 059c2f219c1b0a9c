// The tool calls of a replay, against those that the user saw live.

import type { Violation } from "../../judge/engine/rule.js";
import { isFinal } from "../../protocol/accessors.js";
import { answerMarks, hadToShorten, typedMarks } from "../../session/turn-facts.js";
import type { Restore, TranscriptItem } from "../../session/types.js";
import { counted, show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

interface Placed extends TranscriptItem {
  /** The mark of the last prompt or final answer before it. */
  follows: string | undefined;
}

const ONE_BUILDER = "Store each tool call as it was last shown, and replay that, with its kind, title and content.";

/** An agent may show its review of a call, or its plan, as another call. */
const isWork = ({ type, kind }: TranscriptItem): boolean => type === "tool_call" && kind !== "think";

function callsAmong(items: readonly TranscriptItem[], landmarks: Set<string>): Placed[] {
  let follows: string | undefined;
  return items.flatMap((item) => {
    if (item.type === "user" || item.type === "agent")
      follows = marksIn(item.text).findLast((mark) => landmarks.has(mark)) ?? follows;
    return isWork(item) ? { ...item, follows } : [];
  });
}

const isEmpty = ({ text, attachments }: TranscriptItem): boolean => text === "" && attachments.length === 0;

function differencesOf(live: Placed, replayed: Placed, hasLandmarks: boolean): Violation[] {
  const call = `The tool call ${show(live.title ?? live.id, 80)}`;
  const hadResult = marksIn(live.text).length > 0 || live.attachments.includes("diff");
  const faults: (Violation | false)[] = [
    isFinal(live.status) &&
      replayed.status !== live.status && {
        subject: "tool-status",
        message: `${call} had ended as ${show(live.status)}, and was replayed as ${show(replayed.status)}.`,
        fix: "Store each tool call's last status, and replay the call with it.",
      },
    hasLandmarks &&
      replayed.follows !== live.follows && {
        subject: "tool-order",
        message: `${call} was replayed in another place than between its prompt and its answer.`,
        fix: "Keep messages and tool calls in one list, and replay that in order.",
      },
    (live.kind ?? "other") !== "other" &&
      (replayed.kind ?? "other") === "other" && {
        subject: "tool-kind",
        severity: "note",
        message: `A tool call that had the kind ${show(live.kind)} was replayed without it.`,
      },
    replayed.title !== live.title && {
      subject: "tool-title",
      severity: "note",
      message: `${call} was replayed with the title ${show(replayed.title, 80)}.`,
    },
    hadResult &&
      isEmpty(replayed) && {
        subject: "tool-content",
        severity: "note",
        message: `${call} was replayed without the content that it had had.`,
      },
  ];
  const evidence = [live.endedAt ?? live.at, replayed.endedAt ?? replayed.at];
  return faults.flatMap((fault) => (fault ? { fix: ONE_BUILDER, evidence, ...fault } : []));
}

export function faultsOfReplayedCalls({ replay, lateReplay, history, request }: Restore): Violation[] {
  const items = [...replay.items, ...lateReplay.items];
  if (replay.isCut("tool_call") || history.some(({ transcript, garbled }) => garbled || transcript.isCut("tool_call")))
    return [];
  if (history.some(hadToShorten)) return [];
  const landmarks = history.flatMap((turn) => [...typedMarks(turn), ...answerMarks(turn)]);
  const replayed = callsAmong(items, new Set(landmarks));
  const live = history.flatMap((turn) =>
    callsAmong(turn.transcript.items, new Set([...typedMarks(turn), ...answerMarks(turn)])),
  );
  // What the agent shows of its own accord, such as the start of a server, is no part of the conversation.
  const served = history.flatMap(({ modelCalls }) => modelCalls.flatMap(({ calls = [] }) => calls));
  const due = Math.min(live.length, served.filter((kind) => kind !== "plan" && kind !== "search").length);
  if (replayed.length < due)
    return [
      {
        subject: "tool-calls",
        // In v2 an agent need replay only what it has kept.
        severity: request.connection.version === 2 ? "note" : undefined,
        message: `The user had been shown ${counted(live.length, "tool call")}, and the replay held ${replayed.length || "none"}.`,
        fix: "Store tool calls with the messages, and replay each in its place, with its last status.",
        evidence: [live[0]?.at, request.at, request.endedAt],
      },
    ];
  const delegated = history.some(({ childCalls }) => childCalls.length > 0);
  if (served.length > 0 && !delegated && replayed.length >= 2 * Math.max(live.length, served.length))
    return [
      {
        subject: "tool-twice",
        message: `The user had been shown ${counted(live.length, "tool call")}, and the replay held ${replayed.length}.`,
        fix: "Replay a call and its result under one toolCallId, and each call once.",
        evidence: [live[0]?.at, replayed[0]?.at, replayed[1]?.at],
      },
    ];
  // A message that is missing or out of place would put its calls out of place too.
  const spoken = items.flatMap(({ type, text }) => (type === "user" || type === "agent" ? marksIn(text) : []));
  const hasLandmarks = String(spoken.filter((mark) => landmarks.includes(mark))) === String(landmarks);
  // A replayed call may have another id than it had live, and some agents use one id again in each turn.
  const byId = new Map(replayed.map((call) => [call.id, call]));
  const keepsIds = new Set(live.map(({ id }) => id)).size === live.length && live.some(({ id }) => byId.has(id));
  return live.flatMap((call, index) => {
    const twin = keepsIds ? byId.get(call.id) : replayed.length === live.length && replayed[index];
    return twin ? differencesOf(call, twin, hasLandmarks && call.follows !== undefined) : [];
  });
}
