// The one agent process of a conversation that a person leads, and its sessions, from one Reload to the next.
import type { Reopening } from "../../client/profiles/profile.js";
import type { Connection, Session } from "../../drive/connection.js";
import type { Driver } from "../../drive/driver.js";
import { RESTORE_FEATURES } from "../../drive/steps/sessions.js";
import { MAIN } from "../../drive/steps/types.js";
import { AgentFailure } from "../../drive/stops.js";
import { UsageError } from "../../support/errors.js";

/** No rule times this, since an agent may be held by a debugger. */
const LEAVING: Reopening["ends"] = [
  ["stdin", 1000],
  ["SIGTERM", 1000],
  ["SIGKILL", 0],
];

export class LiveAgent {
  /** By the names that they have in a saved test. Until a Reload has got that far, they are the last process's. */
  readonly sessions = new Map<string, Session>();
  connection: Connection | undefined;
  private changing: Promise<unknown> = Promise.resolve();
  private opened = 0;

  constructor(
    private readonly driver: Driver,
    private readonly tell: (notice: string) => void,
  ) {}

  leave(): Promise<unknown> {
    return this.inTurn(() => this.connection?.leave(LEAVING));
  }

  /** `beforeStart` runs once the old process has gone. */
  async restart(beforeStart: () => void): Promise<void> {
    const agent = await this.inTurn(async () => {
      await this.connection?.leave(LEAVING);
      beforeStart();
      this.connection = await this.driver.spawn();
      return this.connection;
    });
    await agent.initialize();
    for (const [name, session] of this.sessions) await this.takeUp(agent, name, session);
    if (this.sessions.size === 0) await this.open();
  }

  async open(): Promise<void> {
    if (!this.connection?.isOpen) throw new UsageError("The agent is not running.");
    const session = await this.connection.newSession();
    this.sessions.set(++this.opened === 1 ? MAIN : `session-${this.opened}`, session);
  }

  /** The open session with this id, and its name. */
  named(id: string): [string, Session] {
    const found = this.openSessions.find(([, session]) => session.id === id);
    if (!found) throw new UsageError("That session is not open. Reload starts the agent again.");
    return found;
  }

  get openSessions(): [string, Session][] {
    return [...this.sessions].filter(([, { agent }]) => agent === this.connection && agent.isOpen);
  }

  /** Only a session that was prompted may have been stored. */
  private async takeUp(agent: Connection, name: string, old: Session): Promise<void> {
    const how = (["load", "resume"] as const).find((way) => agent.supports(RESTORE_FEATURES[way]));
    let session: Session | undefined;
    if (old.wasPrompted && !how)
      this.tell("The agent advertises neither session/load nor session/resume, so its sessions begin anew.");
    else if (old.wasPrompted)
      session = await agent.restore(`session/${how as "load"}`, old.id).catch((error) => {
        if (!(error instanceof AgentFailure) || agent.isGone) throw error;
        this.tell(`${error.message}, so that session begins anew.`);
        return undefined;
      });
    if (session) session.wasPrompted = true;
    if (session && !old.modeWasChanged) await session.applyUsersChoices();
    else if (session) session.modeWasChanged = true;
    this.sessions.set(name, session ?? (await agent.newSession()));
  }

  /** So that there is never a second process. */
  private inTurn<Result>(change: () => Promise<Result> | Result): Promise<Result> {
    const done = this.changing.then(change);
    this.changing = done.catch(() => {});
    return done;
  }
}
