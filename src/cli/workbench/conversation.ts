// One conversation of the workbench, be it led by a person or played from a scenario.
import type { Settings } from "../../drive/context.js";
import type { Scenario } from "../../drive/scenario.js";
import { LiveChat } from "../../features/workbench/live-chat.js";
import { ModelDesk, type ModelPlay } from "../../features/workbench/model-desk.js";
import type { Report } from "../../judge/results.js";
import { Intake } from "../../report/workbench/intake.js";
import { LiveView, type ViewHost } from "../../report/workbench/live-view.js";
import type { Observer } from "../../run/observer.js";
import type { Run } from "../../run/run.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";

export class BenchConversation {
  readonly settings: Settings;
  readonly chat: LiveChat | undefined;
  /** Both are there as soon as it has been made, and are made anew if a scenario has to begin again. */
  view!: LiveView;
  desk!: ModelDesk;
  report: Report | undefined;
  /** Why it ended early. */
  trouble: string | undefined;
  isOver = false;
  readonly over: Promise<void>;
  private cut: (reason: string) => void = () => {};

  /** With no scenario, a person leads it. */
  constructor(
    readonly title: string,
    readonly scenario: Scenario | undefined,
    run: Run,
    play: ModelPlay,
    host: ViewHost,
  ) {
    const { changed, fail } = host;
    const { settings } = run;
    const cutOff = new Promise<{ reason: string }>((resolve) => {
      this.cut = (reason) => resolve({ reason });
    });
    const chat = scenario
      ? undefined
      : new LiveChat({
          play,
          settings,
          changed,
          fail,
          lastAsked: () => this.view.lastAsked,
          reloading: () => this.view.noteReload(),
        });
    const intake = new Intake((event) => this.take(event));
    const observer: Observer = {
      began: (_, header) => {
        this.view = new LiveView(header ?? { acpCheckTrace: 1 }, host);
        this.desk = chat?.desk ?? new ModelDesk(changed);
      },
      atOnce: (fresh) => intake.offer(fresh),
      event: (_, event) => intake.confirm(event),
    };
    this.chat = chat;
    this.settings = {
      ...settings,
      workspace: chat && settings.workspace,
      hand: (shown) => this.desk.hand(shown),
      person: chat?.questions,
    };
    const overrides = { settings: this.settings, observers: [observer], cutOff };
    const playing = scenario
      ? run.play(scenario, { order: 0 }, overrides)
      : run.playOnce(
          {
            id: "workbench/chat",
            summary: title,
            needs: "session",
            isUsers: true,
            run: (driver) => (chat as LiveChat).lead(driver),
          },
          { ...overrides, agentFacts: chat?.agentFacts ?? {} },
        );
    this.over = playing
      .then((result) => {
        this.report = run.report([result]);
        this.trouble ??= this.view.conversation.limit;
      })
      .catch((error) => {
        if (error instanceof UsageError) this.trouble = error.message;
        else fail(error);
      })
      .finally(() => {
        this.isOver = true;
        changed();
      });
  }

  /** Leaves nothing of it running, and keeps what it showed. */
  end(reason = "it was ended from the workbench"): Promise<void> {
    this.cut(reason);
    return this.over;
  }

  private take(event: Parameters<LiveView["push"]>[0]): void {
    if (this.trouble && event.event !== "end") return;
    this.view.push(event);
    if (this.view.bytes <= LIMITS.conversationBytes) return;
    this.trouble ??= `The conversation came to the limit of ${showBytes(LIMITS.conversationBytes)}, so the agent was ended.`;
    this.cut("it came to the workbench's limit");
  }
}
