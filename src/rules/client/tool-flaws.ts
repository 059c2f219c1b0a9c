// The flaws that are in tool calls and permission requests.
import type { RuleContext } from "../../judge/engine/rule.js";
import { isFinal, isOn } from "../../protocol/accessors.js";
import { isUntitled } from "../../session/client-work.js";
import type { Listeners } from "../../session/signals.js";
import type { ToolCall } from "../../session/types.js";
import { asString, dig, type JsonObject, objectsAt, stringAt, stringsIn } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, lettersOf } from "../../support/text.js";
import type { Found } from "./session-flaws.js";

const STATUSES: unknown[] = [undefined, null, "pending", "in_progress", "completed", "failed"];
/** So many letters of a command's start are that command, cut short for a title. */
const START_LETTERS = 12;

/** A title may name the program without its folder. */
function names(shown: string, command: string): boolean {
  const signs = [command, command.replace(/^["']?\S*[\\/]/, "")].map((text) => lettersOf(text).slice(0, START_LETTERS));
  return signs.some((sign) => lettersOf(shown).includes(sign));
}

export function toolFlaws({ conversation }: RuleContext, found: Found): Listeners {
  const commands = new WeakMap<ToolCall, string>();
  const contents = new WeakMap<ToolCall, string>();
  const met = new Set<string>();
  const ended = new Set<string>();
  const ownTerminals = new Set<string>();
  const remember = (set: Set<string>, key: string): unknown => set.size < LIMITS.trackedItems && set.add(key);

  const checkTerminals = (body: JsonObject, isNew: boolean): void => {
    const { clientTerminals, offered } = conversation.connection;
    const opened = stringAt(dig(body, "_meta", "terminal_info"), "terminal_id");
    if (opened && isNew && isOn(offered, "_meta.terminal_output")) remember(ownTerminals, clip(opened));
    if (isNew && dig(body, "_meta", "terminal_output")) found("early-output");
    const ids = objectsAt(body, "content").flatMap(({ type, terminalId }) =>
      type === "terminal" ? clip(asString(terminalId)) : [],
    );
    if (ids.some((id) => !ownTerminals.has(id) && !clientTerminals.has(id))) found("unknown-terminal");
  };

  return {
    toolCall({ call, body, via, known, turn }) {
      const key = `${turn?.session.id} ${call.id}`;
      // Of a shell's words, the last is the command.
      const command = stringsIn(dig(body, "rawInput", "command") ?? dig(body, "rawInput", "cmd"));
      if (command.length > 0)
        commands.set(call, clip(/sh$/.test(command[0] ?? "") ? (command.at(-1) ?? "") : command.join(" "), 1000));
      if (body.content != null) contents.set(call, clip(stringsIn(body.content).join(" "), 2000));
      if (!STATUSES.includes(body.status)) found("unknown-status");
      checkTerminals(body, via === "tool_call");
      if (via === "tool_call" && ended.delete(key)) found("reused-id");
      if (via === "tool_call_update" && !known && !met.has(key) && conversation.connection.offered)
        found("unannounced-update");
      if (via === "permission") {
        const wanted = call.kind === "execute" ? commands.get(call) : undefined;
        if (isUntitled(call)) found("untitled-permission");
        else if (wanted && !names(`${call.title} ${contents.get(call) ?? ""}`, wanted)) found("command-not-in-title");
        if (objectsAt(body, "content").findIndex(({ type }) => type === "diff") > 0) found("diff-not-first");
      }
      remember(met, key);
      if (isFinal(call.status)) remember(ended, key);
    },
    agentRequest({ params, permission }) {
      const session = permission?.session;
      if (!session) return;
      const kinds = objectsAt(params, "options").map(({ kind }) => kind);
      if (new Set(kinds).size < kinds.length) found("same-kind-options");
      const { openTurns, lastTurn } = session.child?.root ?? session;
      // A request may cross a cancel, and nobody needs its answer then.
      if (openTurns.length === 0 && !lastTurn?.cancel) found("permission-outside-turn");
    },
  };
}
