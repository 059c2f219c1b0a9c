import { textIn } from "../protocol/accessors.js";
import { parseLine, type Reading } from "../protocol/message.js";
import { dig, type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, counted, show, showMemory, showTime } from "../support/text.js";
import type {
  EffectState,
  GatewayOutcome,
  ModelRequestEvent,
  Observation,
  TraceEvent,
  Untried,
  WireEvent,
} from "../trace/events.js";
import type { Excerpt } from "./types.js";

const GATEWAY_DEEDS: Record<GatewayOutcome, string> = {
  model: "gave the scripted model a request to",
  passed: "passed a request to",
  fetched: "let a package runner reach",
  unreachable: "could not reach",
  refused: "refused a request to",
  untrusted: "was not trusted for",
};

/** One readable line for an event. `replyTo` is the method that a response answers. */
export function excerptOf(event: TraceEvent, number: number, replyTo: string | undefined, reading?: Reading): Excerpt {
  const [from, text]: Described =
    event.event === undefined
      ? [event.from, describeWire(event, replyTo, reading).filter(Boolean).join("  ")]
      : describeObservation(event);
  return { event: number, t: event.t, from, text: clip(text, 240) };
}

/** Why a point of the sweep had no trial. */
export const UNTRIED: Record<Untried, string> = {
  missed: "the turn never came to it",
  shorter: "its gap had proved shorter",
  stuck: "the agent was stuck earlier in its gap",
};

type Described = [Excerpt["from"], string];

export function describeWire(
  event: WireEvent,
  replyTo: string | undefined,
  { json, fault } = parseLine(event.line),
): [title: string, detail?: string] {
  if (!json || fault) return [event.line.trim() === "" ? "(an empty line)" : event.line];
  if (json.method === undefined) {
    const outcome = json.error == null ? "result" : "error";
    return [`${outcome} of ${replyTo ?? `id ${show(json.id)}`}`, show(json[outcome], 160)];
  }
  const method = typeof json.method === "string" ? json.method : show(json.method);
  if (event.point !== undefined) return [method, describePoint(event.point)];
  return [method, method === "session/update" ? describeUpdate(json) : describeParams(method, json.params)];
}

/** A point is the name of what the cancel followed, and perhaps a delay. */
function describePoint(point: string): string {
  const [moment, delay] = point.split(" +");
  return `sent ${delay ?? "right"} after the moment ${show(moment)}`;
}

function describeUpdate(json: JsonObject): string {
  const update = dig(json, "params", "update");
  const kind = stringAt(update, "sessionUpdate");
  if (kind === undefined) return show(json.params);
  return `${kind} ${detailOfUpdate(kind, update as JsonObject)}`.trimEnd();
}

export function detailOfUpdate(kind: string, update: JsonObject): string {
  if (!kind.startsWith("tool_call")) {
    const text = textIn(update);
    return text === undefined ? show({ ...update, sessionUpdate: undefined }, 100) : show(text);
  }
  const title = stringAt(update, "title");
  return [stringAt(update, "toolCallId"), stringAt(update, "status"), title && show(title, 80)]
    .filter(Boolean)
    .join(" ");
}

function describeParams(method: string, params: unknown): string {
  if (params === undefined || method === "session/cancel") return "";
  const blocks = method === "session/prompt" ? objectsAt(params, "prompt") : [];
  if (blocks.length === 0) return show(params, 160);
  return blocks.map((block) => show(block.text ?? { type: block.type, uri: block.uri }, 100)).join(" ");
}

function describeModelRequest(event: ModelRequestEvent): string {
  if (event.script === undefined)
    return `request ${event.request} (${event.dialect}) is a side call${event.serves === "context-overflow" ? ", and too long" : ""}`;
  const detail =
    (event.reply?.calls.map(({ name }) => name).join(", ") || event.calls?.join(", ")) ??
    (event.text ? show(event.text, 80) : "");
  return `request ${event.request} (${event.dialect}) is served: ${event.serves} ${detail}`.trimEnd();
}

export function describeExit({ code, signal }: { code?: number; signal?: string }): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

const OF_COMMAND: Record<EffectState, string> = {
  expected: "is watched for",
  absent: "has not run",
  present: "has run",
  running: "is running",
  stopped: "has stopped",
  survived: "is still running",
};

function describeEffect({ name, state, cwd, text }: Extract<Observation, { event: "effect" }>): string {
  if (!/[\\/]/.test(name)) return `the command ${name} ${OF_COMMAND[state]}${cwd ? `, in ${cwd}` : ""}`;
  if (state === "expected") return `the file ${name} is watched${text === undefined ? ", and is not there yet" : ""}`;
  return `the file ${name} has ${state === "absent" ? "not " : ""}been written`;
}

function describeFootprint(look: Extract<Observation, { event: "footprint" }>): string {
  const { processes, descriptors, memoryBytes, ports } = look;
  if (processes === undefined) return "could not look at the agent's processes";
  const facts = [
    `the agent has ${processes} ${processes === 1 ? "process" : "processes"}`,
    descriptors !== undefined && counted(descriptors, "descriptor"),
    memoryBytes !== undefined && showMemory(memoryBytes),
    ports && `listening on ${ports.map(({ address }) => address).join(" and ") || "no port"}`,
  ];
  return facts.filter(Boolean).join(", ");
}

function describeObservation(event: Observation): Described {
  switch (event.event) {
    case "stderr":
      return ["stderr", event.text];
    case "model-request":
      return ["model", describeModelRequest(event)];
    case "model-unserved":
      return ["model", `${event.route} cannot be served, and gets HTTP ${event.status}`];
    case "gateway":
      return ["harness", `the gateway ${GATEWAY_DEEDS[event.outcome] ?? "saw a request to"} ${event.host}`];
    case "no-model":
      return ["harness", "saw no sign of a model, and goes on without one"];
    case "model-elsewhere":
      return [
        "harness",
        `saw the agent ${event.address ? `connect to ${event.address}` : "answer as only a model can"}`,
      ];
    case "new-home":
      return ["harness", ["the agent's HOME is new", ...event.paths.map((path) => `~/${path}`)].join(", without ")];
    case "model-hold":
      return ["model", `request ${event.request} is held open`];
    case "model-end":
      return ["model", `request ${event.request} ${event.hungUp ? "was closed by the agent" : "ended"}`];
    case "script":
      return ["model", "gets its script for the prompt that follows"];
    case "child-script":
      return ["model", "has a script for a subagent"];
    case "stdin-closed":
      return ["client", "closed the agent's stdin"];
    case "stdout-closed":
      return ["agent", "closed its stdout"];
    case "spawn":
      return ["harness", `started the agent${event.flags ? ` with ${show(event.flags)} added` : ""}`];
    case "takeover":
      return ["harness", "took over the agent from another scenario; its handshake is repeated here"];
    case "handover":
      return ["harness", "ended the scenario, and began to make its process ready for the next"];
    case "retry":
      return ["harness", "began the scenario again, with a new process and no other agent running"];
    case "unmet":
      return ["harness", event.about ? `${event.about} is not as expected` : `an assertion failed: ${event.message}`];
    case "step":
      return ["harness", `began step ${event.step}`];
    case "untried":
      return ["harness", `no cancel at ${show(event.point)}: ${UNTRIED[event.reason]}`];
    case "sweep":
      return ["harness", `found ${event.points.length} points in that turn at which to cancel`];
    case "kill":
      return ["harness", `sent ${event.signal}`];
    case "exit":
      return ["harness", `the agent ${describeExit(event)}`];
    case "timeout":
      return [
        "harness",
        `stopped waiting for ${event.id === undefined ? "the exit" : "a reply"} after ${showTime(event.waitedMs)}${event.children ? `; still running: ${event.children.join("; ")}` : ""}`,
      ];
    case "quiet":
      return ["harness", `listened for ${showTime(event.ms)}`];
    case "stall":
      return ["harness", `stood still for ${showTime(event.ms)}`];
    case "orphans":
      return ["harness", `processes left behind: ${event.commands.join("; ") || "none"}`];
    case "footprint":
      return ["harness", describeFootprint(event)];
    case "declined":
      return ["harness", `will not allow ${event.what}, which it did not ask for`];
    case "unsaved":
      return ["client", `has unsaved edits in ${event.path}`];
    case "misnamed-tool":
      return ["harness", `the agent offers no tool ${show(event.name)}, which the config names`];
    case "planted":
      return ["harness", `the mark ${event.mark} stands for ${event.what}`];
    case "seen":
      return ["harness", `${event.what}: ${event.says}`];
    case "remark":
      return ["harness", event.text];
    case "effect":
      return ["harness", describeEffect(event)];
    case "mcp":
      return [
        "harness",
        `the ${event.server} MCP server has ${event.state === "absent" ? "not been started" : `been ${event.state}`}`,
      ];
    case "limit":
      return ["harness", event.message];
    case "skip":
      return ["harness", `skipped the rest: ${event.reason}`];
    case "end":
      return ["harness", event.bailed ? "stopped for --bail" : event.interrupted ? "was interrupted" : "finished"];
    default:
      return ["harness", (event as Observation).event];
  }
}
