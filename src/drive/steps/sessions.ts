import type { JsonObject } from "../../support/json.js";
import { listed, show } from "../../support/text.js";
import type { Connection, Session } from "../connection.js";
import type { Driver } from "../driver.js";

export const RESTORE_FEATURES = { load: "loadSession", resume: "sessionCapabilities.resume" };

/** The sessions of a scenario's steps, by the names that the steps give them. */
export class NamedSessions {
  private readonly opened = new Map<string, { session: Session; params: JsonObject }>();
  /** An agent may store a setting for good, so each is put back in the end. */
  private readonly putBacks = new Map<string, () => Promise<unknown>>();
  private connection: Connection | undefined;

  constructor(private readonly driver: Driver) {}

  async agent(): Promise<Connection> {
    this.connection ??= await this.driver.start();
    return this.connection;
  }

  /** A name that is new opens a session. */
  async get(name: string): Promise<Session> {
    return this.opened.get(name)?.session ?? this.open(name);
  }

  async open(name: string, params: JsonObject = {}): Promise<Session> {
    const session = await (await this.agent()).newSession(params);
    this.opened.set(name, { session, params });
    return session;
  }

  /** Frees what a session holds, where the agent lets us. */
  async drop(name: string): Promise<void> {
    const { session } = this.opened.get(name) ?? {};
    this.opened.delete(name);
    if (session?.agent.supports("sessionCapabilities.close"))
      await session.request("session/close", {}, { quick: true });
  }

  /** Ends the agent, starts it again and takes up every session that has been prompted, as only those may be stored. */
  async restart(how: "load" | "resume"): Promise<void> {
    const old = await this.agent();
    if (!old.supports(RESTORE_FEATURES[how]))
      this.driver.skip(`restart: ${how} needs ${RESTORE_FEATURES[how]}, which the agent does not advertise`);
    await old.close();
    this.connection = await this.driver.start();
    for (const [name, known] of this.opened) {
      const { id, modeWasChanged, wasPrompted } = known.session;
      if (!wasPrompted) {
        this.opened.delete(name);
        continue;
      }
      known.session = await this.connection.restore(`session/${how}`, id, known.params);
      known.session.wasPrompted = true;
      if (modeWasChanged) known.session.modeWasChanged = true;
      else await known.session.applyUsersChoices();
    }
  }

  async setOption(name: string, id: string, value: string | boolean, ifOffered = false): Promise<void> {
    const session = await this.get(name);
    const option = session.options.find((offered) => offered.id === id);
    const isChoice = typeof value === "boolean" || option?.choices.includes(value);
    if (ifOffered && !(option && isChoice)) return;
    if (!option)
      return this.lacks(
        `option ${show(id)}`,
        session.options.map((offered) => offered.id),
      );
    if (!isChoice) this.lacks(`choice ${show(value)} for ${show(id)}`, option.choices);
    this.putBackLater(name, id, (later) => later.setOption(id, option.current));
    await session.setOption(id, value);
  }

  async setMode(name: string, mode: string, ifOffered = false): Promise<void> {
    const session = await this.get(name);
    const { current = mode, available } = session.modeChoice;
    if (ifOffered && !available.includes(mode)) return;
    if (!available.includes(mode)) this.lacks(`mode ${show(mode)}`, available);
    this.putBackLater(name, "", (later) => later.setMode(current));
    await session.setMode(mode);
  }

  async putSettingsBack(): Promise<void> {
    for (const putBack of [...this.putBacks.values()].reverse()) await putBack();
  }

  private putBackLater(name: string, id: string, putBack: (session: Session) => Promise<unknown>): void {
    const key = show([name, id]);
    if (!this.putBacks.has(key)) this.putBacks.set(key, async () => putBack(await this.get(name)));
  }

  private lacks(what: string, offered: string[]): never {
    return this.driver.skip(`the agent offers no ${what}; it has ${listed(offered) || "none"}`);
  }
}
