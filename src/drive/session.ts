import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Reply } from "../client/peer.js";
import { modeIdsOf } from "../protocol/accessors.js";
import { type JsonObject, stringAt } from "../support/json.js";
import type { Activity } from "./activity.js";
import { inWords } from "./asking.js";
import type { AgentChannel } from "./channel.js";
import type { RequestOptions } from "./request-options.js";
import { adopt, applyChoices, type ConfigOption, optionsIn } from "./session-choices.js";
import { RunningTurn } from "./turn.js";
import type { TurnResult } from "./turn-log.js";
import type { PromptOptions } from "./turn-options.js";

interface Requester {
  request(method: string, params: unknown, options?: RequestOptions): Promise<Reply>;
}

/** One session of the agent. `Agent` is the connection that opened it. */
export class SessionOf<Agent extends Requester> {
  /** As they were when the session opened, with the user's choices made. */
  readonly options: ConfigOption[];
  readonly modes: { current?: string; available: string[] };
  /** @internal */
  modeWasChanged = false;
  /** @internal */
  wasPrompted = false;

  /** @internal */
  constructor(
    private readonly channel: AgentChannel,
    readonly agent: Agent,
    readonly id: string,
    opened: JsonObject,
  ) {
    channel.sessions.set(id, true);
    this.options = optionsIn(opened);
    this.modes = { current: stringAt(opened, "modes", "currentModeId"), available: modeIdsOf(opened.modes) };
  }

  /** The names of the slash commands that the agent last advertised. */
  get commands(): string[] {
    return this.channel.commands.get(this.id) ?? [];
  }

  /** @internal */
  get activity(): Activity {
    return this.channel.activities.of(this.id);
  }

  private get modeOption(): ConfigOption | undefined {
    return this.options.find(({ category }) => category === "mode");
  }

  /** The modes that `setMode` takes, and the one that the session began in. */
  get modeChoice(): { current?: string; available: string[] } {
    const option = this.modeOption;
    return option ? { current: String(option.current), available: option.choices } : this.modes;
  }

  /** Runs a whole turn. */
  prompt(prompt: string | ContentBlock[], options?: PromptOptions): Promise<TurnResult> {
    return this.start(prompt, options).finish();
  }

  /** Starts a turn, to be cancelled, answered or finished later. */
  start(prompt: string | ContentBlock[], options: PromptOptions = {}): RunningTurn {
    this.wasPrompted = true;
    return new RunningTurn(
      this.channel,
      this.id,
      typeof prompt === "string" ? [{ type: "text", text: prompt }] : prompt,
      options,
      this.modeWasChanged,
    );
  }

  /** Sends a request that names this session. */
  request(method: string, params: JsonObject = {}, options?: RequestOptions): Promise<Reply> {
    this.modeWasChanged ||=
      method === "session/set_mode" ||
      this.options.some(({ id, category }) => category === "mode" && id === params.configId);
    return this.agent.request(method, { sessionId: this.id, ...params }, options);
  }

  setOption(configId: string, value: unknown, options?: RequestOptions): Promise<Reply> {
    return this.request(
      "session/set_config_option",
      { configId, value, type: typeof value === "boolean" ? "boolean" : undefined },
      options,
    );
  }

  /** Uses the agent's mode option if it has one, and else its session modes. */
  setMode(modeId: string): Promise<Reply> {
    const option = this.modeOption;
    return option ? this.setOption(option.id, modeId) : this.request("session/set_mode", { modeId });
  }

  /** @internal */
  async applyUsersChoices(): Promise<void> {
    await applyChoices(this, this.channel.context.settings);
    // Every session starts so, and its tools are the usual ones.
    this.modeWasChanged = false;
    const { context, emit } = this.channel;
    if (!context.asking || !(await adopt(this, context.asking))) return;
    const text = `As it starts, the agent did not ask permission, so it was checked ${inWords(context.asking)}. To choose for yourself, use --mode or --set.`;
    emit({ event: "remark", text });
  }
}
