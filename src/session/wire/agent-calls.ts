import { pathsOfToolCall, toolCallAskedAbout } from "../../protocol/accessors.js";
import { errorOf } from "../../protocol/jsonrpc.js";
import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { TurnFold } from "../turns.js";
import type { AgentProcess, Excerpt, Owner, Permission, Turn } from "../types.js";
import { ClientWorkFold, type Settle } from "./client-work.js";
import { shownToDecide } from "./shown-work.js";
import type { VersionFold } from "./version-fold.js";

interface OpenCall {
  at: Excerpt;
  method: string;
  path: string | undefined;
  owner: Owner;
  permission?: Permission;
  settle?: Settle;
  /** Option kinds by id. */
  options?: Map<string, string>;
}

/** Follows the agent's own requests to the client's answers. */
export class AgentCallFold {
  private readonly open = new Map<string, OpenCall>();
  private readonly work: ClientWorkFold;

  constructor(
    private readonly state: FoldState,
    private readonly connection: AgentProcess,
    private readonly turns: TurnFold,
  ) {
    this.work = new ClientWorkFold(state, connection);
  }

  /** Whether the client owes an answer that this turn, or else any work, may be waiting for. */
  awaitsClient(turn: Turn | undefined): boolean {
    // After a Stop, it is for the agent to end the command that it waits for.
    const isOwed = ({ permission, method }: OpenCall): boolean =>
      !permission?.withdrawn && !(method === "terminal/wait_for_exit" && turn?.cancel);
    return [...this.open.values()].some((call) => isOwed(call) && (call.owner.turn ?? turn) === turn);
  }

  request(json: JsonObject, invalid: boolean, version: VersionFold): void {
    const method = clip(stringAt(json, "method") ?? "", 100);
    const params = isObject(json.params) ? json.params : {};
    const session = this.connection.sessions.get(stringAt(params, "sessionId") ?? "");
    const path = stringAt(params, "path");
    const call: OpenCall = { at: this.state.here(), method, path: path && clip(path, 500), owner: this.state.owner };
    if (invalid && session) this.turns.garble(session);
    const toolCall = toolCallAskedAbout(params);
    if (method === "session/request_permission" && session && (toolCall || this.connection.version === 2)) {
      if (toolCall) version.askedAbout(session, toolCall);
      for (const shown of [session, session.openTurns[0]]) if (toolCall) shown?.transcript.askedAbout(toolCall);
      const options = objectsAt(params, "options").slice(0, 20);
      // Of options that share an id, an allowing one wins, so that running the tool is not held against the agent.
      const kinds = options.map(({ optionId, kind }) => [show(optionId), show(kind)] as const);
      call.options = new Map([...kinds, ...kinds.filter(([, kind]) => kind.includes("allow"))]);
      const paths = pathsOfToolCall(toolCall ?? {})
        .slice(0, 5)
        .map((named) => clip(named.path, 500));
      const toolCallId = clip(stringAt(toolCall ?? params.subject, "toolCallId") ?? "");
      const { turn } = call.owner;
      call.permission = {
        at: call.at,
        toolCallId,
        session,
        paths,
        about: show(toolCall ?? [params.title, params.subject], 1000),
        shown: turn?.script && shownToDecide(params, session.toolCalls.get(toolCallId), turn),
      };
      turn?.permissions.push(call.permission);
    }
    const idInUse = this.open.has(show(json.id));
    this.open.set(show(json.id), call);
    if (call.permission || this.open.size > 100) this.state.track();
    this.state.signal("agentRequest", { id: json.id, method, params, idInUse, permission: call.permission });
    call.settle = this.work.requested(method, params, call.owner.turn);
  }

  /** Returns whether the answer matches a request. */
  answer(json: JsonObject): boolean {
    const call = this.open.get(show(json.id));
    if (!call) return false;
    this.open.delete(show(json.id));
    this.state.owner = call.owner;
    if (call.permission) Object.assign(call.permission, answerOf(json, call), { answeredAt: this.state.here() });
    const error = json.error == null ? undefined : errorOf(json.error);
    call.settle?.(json.result, error);
    this.state.signal("answer", {
      method: call.method,
      path: call.path,
      errorCode: dig(json, "error", "code"),
      error,
      result: json.result,
      askedAt: call.at,
      turn: call.owner.turn,
    });
    return true;
  }

  withdraw(id: unknown): void {
    const call = this.open.get(show(id));
    if (call) this.state.owner = { ...call.owner, method: this.state.owner.method };
    if (call?.permission) call.permission.withdrawn = true;
  }
}

function answerOf(json: JsonObject, call: OpenCall): Pick<Permission, "answer" | "isForGood"> {
  const outcome = dig(json, "result", "outcome");
  if (!isObject(outcome)) return { answer: "error" };
  if (outcome.outcome === "cancelled") return { answer: "cancelled" };
  const kind = call.options?.get(show(outcome.optionId));
  if (kind === undefined) return { answer: "unoffered" };
  return { answer: kind.includes("reject") ? "rejected" : "allowed", isForGood: kind.includes("always") };
}
