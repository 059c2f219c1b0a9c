// What an agent sends its model.
import type { ModelRequest } from "../../session/signals.js";
import type { Turn } from "../../session/types.js";
import { counted } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import type { Form, PartOutline, ToolOutline } from "../../trace/outline.js";
import type { Facts } from "../snapshot/facts.js";
import { clauses, sortedSet, withoutRepeats } from "./line.js";
import { withoutEmpty } from "./offers.js";

/** Their values name the user or the session, or are drawn by lot. */
const PERSONAL = /(user|id|key|identifier|seed)$/i;

/** A list of objects is data, such as a description of the machine. */
function steadyParameter([name, value]: [string, Form[string]]): [string, Form[string]] {
  const [, list] = /^(.+?)\.\d+\./.exec(name) ?? [];
  return [list ?? name, list || PERSONAL.test(name) ? "…" : value];
}

/** What stays the same from one request to the next, unless a setting changes it. */
export interface Setup {
  model: string;
  parameters: Record<string, Facts>;
  tools: Record<string, string>;
  /** Some tools are an MCP server's. In which request those first come is a race. */
  hasServers: boolean;
  /** The length of the system prompt. Its words may hold the time. */
  instructions: number;
  sentences: number;
}

export const signatureOf = (tool: ToolOutline): string =>
  clauses([tool.arguments === undefined ? "no schema" : `(${tool.arguments})`, tool.isDescribed && "*"], "");

export function setupOf({ model, parameters = {}, tools, messages }: ModelRequest): Setup {
  const leading = messages.slice(
    0,
    Math.max(
      0,
      messages.findIndex(({ role }) => role !== "system"),
    ),
  );
  const system = leading.flatMap(({ parts }) => parts);
  return {
    model,
    parameters: withoutEmpty(Object.fromEntries(Object.entries(parameters).map(steadyParameter))),
    tools: Object.fromEntries(tools.map((tool) => [tool.name, signatureOf(tool)])),
    hasServers: tools.some(({ marks }) => marks),
    instructions: system.reduce((sum, { length }) => sum + length, 0),
    sentences: system.reduce((sum, { sentences = 0 }) => sum + sentences, 0),
  };
}

export function modelFactsOf(
  dialect: string,
  { model, parameters, tools, instructions, sentences }: Setup,
): Record<string, Facts> {
  const system = instructions > 0 ? counted(sentences, "sentence") : "none";
  return withoutEmpty({ dialect, model, parameters, "system prompt": system, tools });
}

/** How a request is set up otherwise than the first of its conversation. Much may come and go unless the client `hasChosen`. */
export function changesFrom(first: Setup, now: Setup, hasChosen: boolean): string[] {
  const only = (a: Setup, b: Setup): string[] =>
    first.hasServers || now.hasServers ? [] : sortedSet(Object.keys(a.tools).filter((name) => !(name in b.tools)));
  const hasTools = ({ tools }: Setup): boolean => Object.keys(tools).length > 0;
  const [lost, gained] = [hasTools(now) ? only(first, now) : [], only(now, first)];
  const parameters = sortedSet([...Object.keys(first.parameters), ...Object.keys(now.parameters)])
    .filter((name) => first.parameters[name] !== now.parameters[name])
    .map((name) => (name in now.parameters ? `${name} ${now.parameters[name]}` : `no ${name}`));
  const chosen = [
    ...parameters,
    lost.length > 0 && `no ${lost.join(", ")}`,
    gained.length > 0 && `also ${gained.join(", ")}`,
    hasChosen &&
      now.instructions > 0 &&
      first.instructions !== now.instructions &&
      `another system prompt, of ${counted(now.sentences, "sentence")}`,
  ];
  return [
    now.model !== first.model && `model ${now.model}`,
    hasTools(first) && !hasTools(now) && "no tools",
    first.instructions > 0 && now.instructions === 0 && "no system prompt",
    ...(hasChosen || now.model !== first.model ? chosen : []),
  ].filter((change) => change !== false);
}

/** What a request lacks of a turn that came before it, or of its own turn's earlier rounds. */
export function lackingOf(turn: Turn, { messages, call: asking }: ModelRequest): string[] {
  const parts = messages.flatMap(({ parts }) => parts);
  const marks = new Set(parts.flatMap(({ marks = [] }) => marks));
  const served = turn.modelCalls.filter(({ at, endedAt, hungUp }) => at.event < asking.at.event && endedAt && !hungUp);
  const ids = served.flatMap(({ reply }) => reply?.calls.map(({ id }) => id) ?? []);
  const lacks = (texts: (string | undefined)[]): boolean => texts.flatMap(marksIn).some((mark) => !marks.has(mark));
  // Some dialects have no ids, so calls are counted.
  const hasFewer = (kind: PartOutline["kind"]): boolean =>
    parts.filter((part) => part.kind === kind).length < ids.length;
  const lacking = {
    prompt: lacks(turn.marks.flatMap(({ mark, block }) => (block === "text" ? mark : []))),
    reasoning: lacks(served.map(({ reply }) => reply?.reasoning)),
    answer: lacks(served.map(({ text }) => text)),
    calls: hasFewer("call"),
    results: hasFewer("result"),
  };
  return Object.entries(lacking).flatMap(([what, isLacking]) => (isLacking ? what : []));
}

/** The roles and the kinds of part between an earlier turn's prompt and this one's. */
export function shapeSince(earlier: Turn, { messages, promptAt }: ModelRequest): string | undefined {
  const [own] = earlier.marks;
  const from = messages.findIndex(({ parts }) => parts.some(({ marks }) => own && marks?.includes(own.mark)));
  if (!own || promptAt === undefined) return undefined;
  if (from < 0) return "nothing of it";
  const kinds = messages
    .slice(from + 1, promptAt)
    .filter(({ role }) => role !== "system")
    .flatMap(({ role, parts }) => parts.map(({ kind }) => (kind === "text" ? `${role}'s text` : kind)));
  return withoutRepeats(["its prompt", ...kinds]).join(", ");
}

/** How each of a prompt's attachments reached the model. */
export function attachmentsIn({ marks }: Turn, { messages, promptAt = 0 }: ModelRequest): string[] {
  const parts = messages.slice(Math.max(0, promptAt - 1)).flatMap(({ parts }) => parts);
  const held = new Set(messages.flatMap(({ parts }) => parts.flatMap(({ marks = [] }) => marks)));
  return sortedSet([
    ...marks
      .filter(({ block, mark }) => block !== "text" && held.has(mark))
      .map(({ block, isAddress }) => `the ${block}'s ${isAddress ? "address" : "content"}`),
    ...parts
      .filter(({ kind }) => kind === "image" || kind === "audio" || kind === "file")
      .map(({ kind, mimeType }) => mimeType ?? kind),
  ]);
}
