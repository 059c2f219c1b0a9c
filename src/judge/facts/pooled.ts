// Facts that come when they will, such as a title or a call to a host. One conversation may miss them, but a run does not.
import { isOutput, isUsers } from "../../protocol/accessors.js";
import type { AgentMessage, ModelRequest, Update } from "../../session/signals.js";
import type { Conversation, Excerpt, ObservedSession, Turn } from "../../session/types.js";
import { FieldPaths } from "../../support/field-paths.js";
import { asString, dig, isObject, objectsAt, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { Observation } from "../../trace/events.js";
import type { Member } from "../snapshot/facts.js";
import { clauses } from "./line.js";
import { signatureOf } from "./model-use.js";
import type { Steadier } from "./steady.js";

const DATA = new Set(["_meta", "rawInput", "rawOutput", "data", "requestedSchema", "configOptions", "modes", "models"]);
/** These are in every message of their kind, and say which kind it is. */
const EVERYWHERE = /^(sessionId|sessionUpdate)$|\/[^.]+\.(type|role)$/;
const MOST_KINDS = 100;
const MOST_MEMBERS = 5000;
const TURNS_SEARCHED = 50;
const TITLE_START = 6;
const LOOPBACK = /^(localhost|127\.|\[?::1)/;

export class PooledFacts {
  private readonly members = new Map<string, Member>();
  private readonly fields = new Map<string, FieldPaths>();
  private readonly restoredBy = new WeakMap<ObservedSession, string>();

  constructor(
    private readonly conversation: Conversation,
    private readonly here: () => Excerpt,
  ) {}

  message({ kind, method, body, json }: AgentMessage): void {
    const code = dig(json, "error", "code");
    if (typeof code === "number" && method === undefined)
      this.add(["messages", "errors with no request"], `${code}${dig(json, "id") === undefined ? " with no id" : ""}`);
    // The answer to `initialize` is told in full, and an update by its own kind.
    if (!method || code !== undefined || method === "initialize" || method === "session/update") return;
    // Whether the agent takes a request back before our answer arrives is a race.
    if (method === "$/cancel_request") return;
    for (const { sessionId, title } of method === "session/list" ? objectsAt(body, "sessions") : [])
      this.addTitle(asString(sessionId), asString(title));
    this.addFields(kind === "response" ? `${method}, answered` : method, body);
  }

  update({ kind, body, sessionId, session, turn, restore }: Update): void {
    // What a turn still sends after a cancel is a race.
    if (turn?.cancel) return;
    const stage = stringAt(body, "state", "state") ?? stringAt(body, "state") ?? stringAt(body, "status");
    const isReplayed = restore && (isOutput(kind) || isUsers(kind));
    // What an agent adds to news of a session's state depends on what brought that about.
    const fields = isOutput(kind) ? body : { ...body, _meta: undefined };
    const isOwn = kind === "agent_message_chunk" && turn?.command !== undefined;
    this.addFields(clauses([kind, isReplayed ? "replayed" : isOwn ? "for a command" : stage], ", "), fields);
    for (const command of kind === "available_commands_update" ? objectsAt(body, "availableCommands") : []) {
      const about = [Boolean(command.description) && "*", isObject(command.input) && " <input>"];
      this.add(["offers", "commands"], clauses([`/${clip(asString(command.name), 100)}`, ...about], ""));
    }
    if (kind === "session_info_update") this.addTitle(sessionId, asString(body.title));
    if (!session || session.child || isOutput(kind) || isUsers(kind)) return;
    if (restore) this.restoredBy.set(session, restore.request.method);
    const opening = this.restoredBy.get(session) ?? session.restore?.request.method ?? "session/new";
    this.add(["messages", `updates after ${opening}`], clip(kind, 100));
  }

  modelRequest({ call, model, turn, tools, messages }: ModelRequest): void {
    // Other side calls come when they will.
    const isDue = turn ?? this.conversation.turns.slice(-1).some(({ command, endedAt }) => command && !endedAt);
    for (const { role, parts } of isDue ? messages.slice(-1) : [])
      for (const { debris } of parts) if (debris) this.add(["model", "odd words"], `${debris}, as the ${role}'s`);
    if (call.script === undefined) this.add(["model", "side calls to"], model);
    for (const tool of turn ? tools : [])
      if (tool.marks) this.add(["model", "tools of MCP servers"], signatureOf(tool));
    for (const field of turn ? (call.newFields ?? []) : []) {
      const [, holder, inner] = /^([^.]+)\.(.+)$/.exec(field) ?? [];
      if (holder && inner && !EVERYWHERE.test(field)) this.add(["model", "fields", holder], inner);
    }
  }

  observation(event: Observation): void {
    // How far the agent gets with a server that it never calls is a race.
    for (const field of event.event === "mcp" && event.called?.length ? (event.sent ?? []) : []) {
      const [, method, inner] = /^([^.]+)\.(.+)$/.exec(field) ?? [];
      if (inner && inner !== "method") this.add(["messages", `${method}, to an MCP server`], inner);
    }
    if (event.event === "gateway" && event.outcome !== "fetched" && !LOOPBACK.test(event.host))
      this.add(["machine", "hosts"], event.host);
  }

  all(steadier: Steadier): Member[] {
    return [...this.members.values()].map((one) => ({ ...one, member: steadier.name(one.member) }));
  }

  /** A first title may come at any time, or be replaced by a model's. So only one that follows each prompt is told. */
  private addTitle(sessionId: string, title: string): void {
    const latest = this.conversation.turns.slice(-TURNS_SEARCHED).findLast((turn) => turn.session.id === sessionId);
    const quotes = ({ prompt }: Turn): boolean =>
      title.length >= TITLE_START && prompt.startsWith(title.slice(0, TITLE_START));
    if (latest?.first && quotes(latest) && !quotes(latest.first)) this.add(["messages", "titles"], "its latest prompt");
  }

  private addFields(kind: string, body: unknown): void {
    if (!this.fields.has(kind) && this.fields.size < MOST_KINDS) this.fields.set(kind, new FieldPaths(DATA));
    for (const path of this.fields.get(kind)?.add(body) ?? [])
      if (!EVERYWHERE.test(path)) this.add(["messages", clip(kind, 100)], path);
  }

  private add(path: string[], member: string): void {
    const key = `${path} ${member}`;
    const { handoverAt } = this.conversation;
    if (!handoverAt && !this.members.has(key) && this.members.size < MOST_MEMBERS)
      this.members.set(key, { path, member, at: this.here() });
  }
}
