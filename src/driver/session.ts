import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Reply } from "../desktop/peer.js";
import { choicesOf, modeIdsOf } from "../protocol/v1/accessors.js";
import { UsageError } from "../support/errors.js";
import { type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import type { AgentChannel } from "./channel.js";
import type { RequestOptions } from "./request-options.js";
import { AgentFailure } from "./stops.js";
import { RunningTurn } from "./turn.js";
import type { TurnResult } from "./turn-log.js";
import type { PromptOptions } from "./turn-options.js";

export interface ConfigOption {
  id: string;
  category?: string;
  current: unknown;
  /** Empty for a boolean. */
  choices: string[];
}

interface Requester {
  request(method: string, params: unknown, options?: RequestOptions): Promise<Reply>;
}

/** One session of the agent. `Agent` is the connection that opened it. */
export class SessionOf<Agent extends Requester> {
  /** As they were when the session opened. */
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
    this.options = objectsAt(opened, "configOptions").map((option) => ({
      id: stringAt(option, "id") ?? "",
      category: stringAt(option, "category"),
      current: option.currentValue,
      choices: choicesOf(option),
    }));
    this.modes = { current: stringAt(opened, "modes", "currentModeId"), available: modeIdsOf(opened.modes) };
  }

  /** The names of the slash commands that the agent last advertised. */
  get commands(): string[] {
    return this.channel.commands.get(this.id) ?? [];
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
  async selectUsersMode(): Promise<void> {
    const { mode } = this.channel.context.settings;
    if (mode === undefined) return;
    const offered = this.modeChoice.available;
    if (!offered.includes(mode)) {
      throw new UsageError(`The agent has no mode ${show(mode)}. It offers ${clip(offered.join(", ")) || "none"}.`);
    }
    const { result } = await this.setMode(mode);
    if (!result) throw new AgentFailure("the mode could not be selected");
    // Every session starts in this mode, so its tools are the usual ones.
    this.modeWasChanged = false;
    this.modes.current = mode;
    for (const known of this.options) if (known.category === "mode") known.current = mode;
  }
}
