// The workbench's conversations. One at a time has the agent.
import { PROFILES } from "../../client/profiles/index.js";
import type { ClientName } from "../../client/profiles/names.js";
import type { Scenario } from "../../drive/scenario.js";
import type { LiveChat } from "../../features/workbench/live-chat.js";
import type { ModelPlay } from "../../features/workbench/model-desk.js";
import type { ViewHost } from "../../report/workbench/live-view.js";
import type { CheckOptions } from "../../run/options.js";
import { clientsOf } from "../../run/plan.js";
import { rulesFor } from "../../run/rule-set.js";
import { Run } from "../../run/run.js";
import { UsageError } from "../../support/errors.js";
import { BenchConversation } from "./conversation.js";
import type { Library } from "./library.js";

export interface BenchSetup {
  options: CheckOptions;
  workspace: string | undefined;
  library: Library;
  fail(error: unknown): void;
}

export class Workbench {
  readonly conversations: BenchConversation[] = [];
  readonly play: ModelPlay = { isByHand: false, holdsSideCalls: false };
  readonly listeners = new Set<() => void>();
  readonly run: Run;
  current = 0;
  private client: ClientName;
  private readonly host: ViewHost;
  private readonly own = new WeakSet<Scenario>();
  private changing: Promise<unknown> = Promise.resolve();

  constructor(private readonly setup: BenchSetup) {
    const { options, workspace, fail } = setup;
    this.run = new Run(options, { workspace, needsFullWaits: true });
    this.client = this.run.settings.client.name;
    this.host = {
      ruleSet: rulesFor(options),
      policy: options,
      redactor: this.run.redactor,
      changed: this.changed,
      fail,
    };
  }

  readonly changed = (): void => {
    for (const listener of this.listeners) listener();
  };

  named(index: number): BenchConversation {
    const conversation = this.conversations[index];
    if (!conversation) throw new UsageError(`There is no conversation ${index}.`);
    return conversation;
  }

  chatOf(index: number): LiveChat {
    const { chat, isOver } = this.named(index);
    if (!chat || isOver) throw new UsageError("That conversation is over. Reload begins a new one.");
    return chat;
  }

  /** A new chat, with a new HOME and workspace. */
  begin(client = this.client): Promise<void> {
    return this.inTurn(async () => {
      await Promise.all(this.conversations.map((conversation) => conversation.end()));
      this.client = client;
      const number = this.conversations.filter(({ chat }) => chat).length + 1;
      this.add(`Chat ${number}, as ${PROFILES[client].title}`, undefined, client);
    });
  }

  /** As the chosen client, if it makes sense for that. */
  playScenario(id: string): Promise<void> {
    return this.inTurn(async () => {
      const scenario = await this.setup.library.named(id);
      const clients = scenario.protocolVersion === 2 ? (["desktop"] as const) : clientsOf(scenario);
      await this.addPlayed(scenario, clients.find((name) => name === this.client) ?? clients[0]);
    });
  }

  /** One that is made of a chat, and is in no file. */
  playOwn(scenario: Scenario, client: ClientName): Promise<void> {
    this.own.add(scenario);
    return this.inTurn(() => this.addPlayed(scenario, client));
  }

  /** Plays such a one to its end, and then takes the chat up again unless the agent was wanted elsewhere. */
  async tryOut(scenario: Scenario, index: number): Promise<BenchConversation> {
    const { chat, settings } = this.named(index);
    await this.playOwn(scenario, settings.client.name);
    const trial = this.named(this.current);
    await trial.over;
    await this.inTurn(async () => {
      if (this.named(this.current) !== trial) return;
      this.current = index;
      if (!this.named(index).isOver) chat?.reload({ isSameBuild: true });
    });
    return trial;
  }

  /** Gives a conversation the agent as it is built now. */
  reload(index = this.current): Promise<void> {
    const { chat, scenario, isOver, settings } = this.named(index);
    if (scenario)
      return this.own.has(scenario) ? this.playOwn(scenario, settings.client.name) : this.playScenario(scenario.id);
    if (!chat || isOver) return this.begin(settings.client.name);
    return this.inTurn(async () => {
      await this.endScenarios();
      this.current = index;
      chat.reload();
    });
  }

  private async addPlayed(scenario: Scenario, client: ClientName | undefined): Promise<void> {
    await this.endScenarios();
    await Promise.all(this.conversations.map(({ chat, isOver }) => (isOver ? undefined : chat?.park())));
    const { id } = scenario;
    const times = this.conversations.filter((conversation) => conversation.scenario?.id === id).length;
    this.add(times > 0 ? `${id} (${times + 1})` : id, scenario, client);
  }

  private endScenarios(): Promise<unknown> {
    return Promise.all(this.conversations.map((conversation) => conversation.scenario && conversation.end()));
  }

  private add(title: string, scenario: Scenario | undefined, client: ClientName = "desktop"): void {
    const chosen = client === "desktop" && this.setup.options.protocol === 2 ? 2 : 1;
    this.run.turnTo({ client, version: scenario?.protocolVersion ?? chosen });
    this.current = this.conversations.push(new BenchConversation(title, scenario, this.run, this.play, this.host)) - 1;
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.changing.then(change).finally(this.changed);
    this.changing = done.catch(() => {});
    return done;
  }
}
