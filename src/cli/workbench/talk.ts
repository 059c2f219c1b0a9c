// What the page is told of one conversation, besides its events: its state, and what can be done in it.
import type { Session } from "../../drive/connection.js";
import type { LiveChat } from "../../features/workbench/live-chat.js";
import type { KeptRequest } from "../../features/workbench/model-desk.js";
import { blocksIn, homeAdvice } from "../../judge/diagnosis/hindrances.js";
import { NEVER_ASKED, POINT_AT_MODEL } from "../../judge/diagnosis/words.js";
import { describedModes, entriesOf, modeOptionOf, optionIdOf } from "../../protocol/accessors.js";
import { authMethodIdsIn } from "../../protocol/handshake.js";
import type { ListedRequest, OpenSession, Picker, Talk } from "../../report/html/viewer/workbench/data.js";
import { advice, headline } from "../../report/summary.js";
import { fieldsOf } from "../../report/workbench/fields.js";
import type { LiveView } from "../../report/workbench/live-view.js";
import { MODES_UNSHOWN } from "../../rules/origins.js";
import { asString, objectsAt, stringAt } from "../../support/json.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { clip, counted, listed } from "../../support/text.js";
import type { BenchConversation } from "./conversation.js";

const REQUESTS_LISTED = 100;
const COMMANDS_LISTED = 500;
const STDERR_CUT = `The agent has written over ${showBytes(LIMITS.stderrBytesKept)} to stderr. Of the rest, only the end is shown, once it exits.`;

function pickersOf({ observed }: Session, view: LiveView): Picker[] {
  const { settings = {}, mode = "" } = observed ?? {};
  const options = objectsAt(settings, "configOptions").map((option) => ({
    option: asString(optionIdOf(option)),
    name: clip(asString(option.name ?? optionIdOf(option)), 60),
    value: typeof option.currentValue === "boolean" ? option.currentValue : asString(option.currentValue),
    choices: entriesOf(option).map(({ value, name }) => ({
      value: asString(value),
      name: clip(asString(name ?? value), 80),
    })),
  }));
  const modes = modeOptionOf(settings)
    ? []
    : describedModes(settings).map(({ id, name }) => ({ value: id, name: name || id }));
  const dropped = view.judged.findings.find(({ origin }) => origin === MODES_UNSHOWN)?.message;
  return modes.length > 0 ? [...options, { name: "Mode", value: mode, choices: modes, dropped }] : options;
}

function sessionOf(session: Session, chat: LiveChat, view: LiveView): OpenSession {
  const turn = chat.turnIn(session.id);
  return {
    id: session.id,
    turn: turn && (turn.cancel ? "stopping" : turn.isHeld ? "held" : "running"),
    pickers: pickersOf(session, view),
    commands: (view.commands.get(session.id) ?? []).slice(0, COMMANDS_LISTED).map((command) => ({
      name: clip(asString(command.name), 100),
      description: clip(asString(command.description)),
      hint: stringAt(command, "input", "hint")?.slice(0, 100),
    })),
  };
}

function listedRequest({ number, turn, isSideCall, tools, answer, wasGivenUp }: KeptRequest): ListedRequest {
  const what = isSideCall ? "Side call" : turn ? "Request" : "Request of no turn";
  const state = answer ? "waiting" : wasGivenUp ? "closed by the agent" : "answered";
  return {
    number,
    isSideCall,
    session: turn?.script.scripted.sessionId,
    isWaiting: answer !== undefined,
    label: `${what} ${number} (${counted(tools.length, "tool")}, ${state})`,
  };
}

function stateOf({
  chat,
  view,
  report,
  isOver,
  trouble,
}: BenchConversation): Pick<Talk, "phase" | "status" | "verdict"> {
  if (!chat && report && !trouble) return { phase: "over", status: headline(report), verdict: report.verdict };
  if (isOver) return { phase: "over", status: "This conversation is over." };
  if (!chat) return { phase: "playing", status: "Playing the scenario…" };
  if (chat.isParked)
    return { phase: "gone", status: "The agent was ended to play a scenario. Reload takes this chat up again." };
  const { exit, initializeResult } = view.conversation.connection;
  if (chat.isStarting)
    return {
      phase: "starting",
      status: initializeResult && !exit ? "Opening the sessions…" : "Waiting for the agent to start…",
    };
  if (exit) return { phase: "gone", status: `The agent ${exit.how}. Reload starts it again.` };
  return chat.agent?.openSessions.length
    ? { phase: "ready", status: "Ready" }
    : { phase: "gone", status: "The agent has no open session." };
}

/** For as long as the agent has not been seen to work. */
function setUpAdvice({ chat, view, settings }: BenchConversation): string[] {
  if (!chat || chat.isStarting || chat.isParked || chat.agentFacts.tools) return [];
  const { contact, header, connection, sessionsOpened } = view.conversation;
  const hasFailed = contact.spawned && sessionsOpened === 0;
  if (!chat.missedModel && !hasFailed) return [];
  const logIns = hasFailed && !settings.authMethod ? authMethodIdsIn(connection.initializeResult) : [];
  return [
    chat.missedModel ? `${NEVER_ASKED} If it has a model, lead it here. ${POINT_AT_MODEL}` : [],
    logIns.length > 0 && !connection.exit
      ? `If it needs a login, add --auth-method with one of ${listed(logIns)}.`
      : [],
    blocksIn([contact]).map(({ notice }) => notice),
    hasFailed || contact.newHome?.paths.length ? (homeAdvice(contact, header?.system) ?? []) : [],
  ].flat();
}

export function talkOf(conversation: BenchConversation, index: number): Talk {
  const { view, desk, settings, report, trouble, isOver } = conversation;
  const chat = isOver ? undefined : conversation.chat;
  const { name, title } = settings.client;
  const { connections, connection, turns } = view.conversation;
  const { exit, stderr, workspace } = connection;
  const led = conversation.chat?.turns ?? [];
  return {
    conversation: index,
    isLed: conversation.chat !== undefined,
    client: { name, title },
    ...stateOf(conversation),
    notices: [
      trouble ?? [],
      chat?.notices ?? [],
      (chat?.agent?.connection?.stderrBytes ?? 0) > LIMITS.stderrBytesKept ? STDERR_CUT : [],
      isOver ? [] : setUpAdvice(conversation),
      report && !conversation.chat ? advice(report) : [],
    ].flat(),
    lastWords: chat && !chat.isStarting && !chat.isParked && exit?.unprompted ? stderr : [],
    prompts: turns.length,
    cwd: workspace,
    process: connections.length,
    sessions: chat?.agent?.openSessions.map(([, session]) => sessionOf(session, chat, view)) ?? [],
    questions: [...(chat?.questions.open.values() ?? [])].map(({ event, kind, params }) => ({
      event,
      fields: kind === "form" ? fieldsOf(params.requestedSchema) : undefined,
    })),
    requests: desk.requests
      .filter((kept, place, all) => kept.answer || place >= all.length - REQUESTS_LISTED)
      .map(listedRequest),
    savable: led.flatMap(({ number, running, isEarlier }) =>
      running.isAnswered ? { number, isEarlier, prompt: clip(running.observed?.prompt ?? "", 80) } : [],
    ),
    unjudged: Object.fromEntries(led.flatMap(({ number, unjudged }) => (unjudged ? [[number, unjudged]] : []))),
  };
}
