// Gives the client's services what they need to know of the scenario, to answer one process's requests.
import { USUAL_TERMINAL } from "../client/profiles/usual-ways.js";
import { WorkspaceFiles } from "../client/services/files.js";
import { type Asked, serve } from "../client/services/index.js";
import { Terminals } from "../client/services/terminals.js";
import type { Environment } from "../machine/system/system.js";
import type { Workspace } from "../machine/workspace.js";
import { toolCallAskedAbout } from "../protocol/accessors.js";
import { isUntitled } from "../session/client-work.js";
import type { AgentProcess } from "../session/types.js";
import { asString, type JsonObject } from "../support/json.js";
import { LIMITS } from "../support/limits.js";
import { clip } from "../support/text.js";
import type { Emit } from "../trace/events.js";
import type { DriveContext } from "./context.js";
import type { OpenTurns } from "./open-turns.js";
import type { OwnWork } from "./own-work.js";

interface Channel {
  readonly context: DriveContext;
  readonly observed: AgentProcess;
  readonly workspace: Workspace;
  readonly turns: OpenTurns;
  readonly ownWork: OwnWork;
  readonly emit: Emit;
}

export class AgentRequests {
  readonly terminals: Terminals;
  private readonly files: WorkspaceFiles;
  private served = 0;

  constructor(
    private readonly channel: Channel,
    env: Environment,
  ) {
    const { files, terminal = USUAL_TERMINAL } = channel.context.settings.client;
    this.files = new WorkspaceFiles(channel.workspace, files);
    this.terminals = new Terminals(terminal, env);
  }

  request(method: string, params: JsonObject): Promise<JsonObject | null> {
    const { channel, files, terminals } = this;
    const services = { client: channel.context.settings.client, offered: channel.observed.offered, files, terminals };
    if (++this.served <= LIMITS.agentRequests) return serve(services, method, params, this.asked(params));
    channel.emit({
      event: "limit",
      message: `The agent sent more than the limit of ${LIMITS.agentRequests} requests.`,
    });
    return new Promise(() => {});
  }

  private asked(params: JsonObject): Asked {
    const { observed, turns, workspace } = this.channel;
    const session = observed.sessions.get(asString(params.sessionId));
    const root = session?.child?.root ?? session;
    const turn = turns.atWorkIn(root?.id ?? asString(params.sessionId));
    // A person sees only what is asked in a chat.
    const isInChat = session !== undefined || (params.sessionId == null && turns.open.size > 0);
    const person = isInChat ? this.channel.context.settings.person : undefined;
    const latest = root?.openTurns.at(-1);
    const call = session?.toolCalls.get(clip(asString(toolCallAskedAbout(params)?.toolCallId)));
    return {
      cwd: root?.cwd ?? workspace.cwd,
      turn: !latest ? "none" : latest.cancel ? "cancelled" : "running",
      isUntitled: call !== undefined && isUntitled(call),
      decide: async () => (turn ?? person)?.decide(params) ?? "reject",
      // Nobody is there to fill in any other form, and accepting one could approve something.
      fillIn: async () => (person && !latest?.cancel ? person.fillIn(params) : turn?.fillIn()) ?? "decline",
      mayRun: () => this.mayRun(params),
    };
  }

  /** The user's own scenario may run anything, unless they have said that no tool is to be allowed. */
  private mayRun(params: JsonObject): boolean {
    const { context, ownWork, emit } = this.channel;
    const what = context.isUsers && context.settings.mayAllow ? undefined : ownWork.foreignCommand(params);
    if (what) emit({ event: "declined", sessionId: asString(params.sessionId), what, inTerminal: true });
    return what === undefined;
  }
}
