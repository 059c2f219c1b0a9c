import type { JSX } from "preact";
import { Text } from "../text.js";
import { Switch } from "./controls.js";
import { type Live, useServer } from "./live.js";

export type DialogName = "save" | "play" | "begin";

interface TopBarProps {
  live: Live;
  onView(conversation: number): void;
  onOpen(dialog: DialogName): void;
}

export function TopBar({ live: { bench, talk }, onView, onOpen }: TopBarProps): JSX.Element {
  const server = useServer();
  const { command, model, holdsSideCalls, conversations, isWatching, chat } = bench;
  const { isLed, phase, status, verdict } = talk;
  const button = (label: string, onClick: () => unknown, title?: string): JSX.Element => (
    <button type="button" onClick={onClick} title={title}>
      {label}
    </button>
  );
  return (
    <header>
      <div class="top">
        <h1>acp-check</h1>
        <code class="command" title={command}>
          <Text>{command}</Text>
        </code>
        {button(isLed ? "Reload" : "Play again", () => server.act("reload"), "Start the agent as it is built now")}
        {!isLed && chat >= 0 && button("Back to the chat", () => server.act("reload", { conversation: chat }))}
        {phase === "playing" && button("End it", () => server.act("end"))}
        {isLed && button("Save as test", () => onOpen("save"))}
        {button("Play a scenario", () => onOpen("play"))}
        {button("New chat", () => onOpen("begin"))}
      </div>
      <div class="top">
        <select
          aria-label="Conversation"
          value={talk.conversation}
          onChange={(event) => onView(Number(event.currentTarget.value))}
        >
          {conversations.map((title, index) => (
            <option key={index} value={index}>
              {title}
            </option>
          ))}
        </select>
        <p class="state" role="status" data-phase={phase}>
          {verdict ? <b class={`tag ${verdict}`}>{verdict.toUpperCase()}</b> : <i class="dot" />} <Text>{status}</Text>
          {isWatching && <span class="dim"> · reloads on each build</span>}
        </p>
        {model === "real" && <span class="dim">The agent has its own model.</span>}
        {model !== "real" && isLed && (
          <>
            <span class="dim" aria-hidden="true">
              The model is played
            </span>
            <Switch
              label="The model is played"
              class="pill"
              value={model}
              choices={[
                ["itself", "By itself"],
                ["hand", "By hand"],
              ]}
              onChange={(next) => server.act("model", { isByHand: next === "hand", holdsSideCalls })}
            />
          </>
        )}
      </div>
    </header>
  );
}
