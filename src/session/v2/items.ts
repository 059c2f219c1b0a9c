import { itemKey, terminalDataIn } from "../../protocol/v2/items.js";
import { dig, type JsonObject, objectsAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { Item, ObservedSession, Terminal, ToolCall, WorkState } from "../types.js";
import { addShownOutput } from "../wire/shown-work.js";
import { newToolCall, reportToolCall } from "../wire/tool-calls.js";

const OUTPUT_KEPT = 16_000;

/** The item that a key of a state's `background` names, or that a request to cancel one does. */
export function itemNamed({ terminals, toolCalls }: ObservedSession, key: string): Terminal | ToolCall | undefined {
  const id = key.slice(key.indexOf(" ") + 1);
  if (key.startsWith("terminal ")) return terminals.get(id);
  return key.startsWith("tool_call ") ? toolCalls.get(id) : undefined;
}

export const keyCancelledBy = ({ method, params }: { method: string; params: JsonObject }): string =>
  method === "terminal/cancel" ? itemKey("terminal", params.terminalId) : itemKey("tool_call", params.toolCallId);

/** Tool calls and terminals in v2, where the first message that names an id makes it. */
export class ItemFold {
  constructor(private readonly state: FoldState) {}

  toolCall(session: ObservedSession, body: JsonObject, isAsked: boolean, replay: boolean): Item | undefined {
    if (typeof body.toolCallId !== "string") return undefined;
    const id = clip(body.toolCallId);
    const turn = replay ? undefined : session.openTurns[0];
    const known = session.toolCalls.get(id);
    const call = known ?? newToolCall(this.state, session, id, turn);
    call.announced = true;
    const via = isAsked ? "permission" : known ? "tool_call_update" : "tool_call";
    reportToolCall(this.state, { call, body, via, known: known !== undefined, turn }, { replay, setsStatus: true });
    for (const { type, terminalId } of objectsAt(body, "content")) {
      if (type !== "terminal" || typeof terminalId !== "string") continue;
      const terminal = this.terminalOf(session, terminalId);
      if (!terminal.calls.has(call)) addShownOutput(call, terminal.text, terminal.bytes);
      terminal.calls.add(call);
      call.listedAt ??= terminal.listedAt;
    }
    return call;
  }

  terminal(session: ObservedSession, body: JsonObject, replay: boolean): Item | undefined {
    if (typeof body.terminalId !== "string") return undefined;
    const terminal = this.terminalOf(session, body.terminalId);
    const data = terminalDataIn(body);
    const [isChunk, bytes] = [body.sessionUpdate === "terminal_output_chunk", data?.length ?? 0];
    terminal.bytes += bytes;
    if (data !== undefined && (!isChunk || terminal.text.length < OUTPUT_KEPT)) {
      const text = Buffer.from(data.slice(0, OUTPUT_KEPT * 2), "base64").toString();
      terminal.text = isChunk ? terminal.text + text : text;
      for (const call of terminal.calls) addShownOutput(call, terminal.text, 0);
    }
    for (const call of terminal.calls) addShownOutput(call, "", bytes);
    if (body.capabilities !== undefined) terminal.canCancel = Boolean(dig(body, "capabilities", "cancel"));
    if (body.exitStatus !== undefined)
      terminal.exitedAt = body.exitStatus ? (terminal.exitedAt ?? this.state.here()) : undefined;
    if (!replay) this.state.signal("terminal", { terminal, body, data, turn: session.openTurns[0] });
    return terminal;
  }

  noteBackground(session: ObservedSession, { background = [], at }: WorkState): void {
    for (const item of background.flatMap((key) => itemNamed(session, key) ?? []))
      for (const listed of [item, ...("calls" in item ? item.calls : [])]) listed.listedAt ??= at;
  }

  private terminalOf({ terminals }: ObservedSession, given: string): Terminal {
    const id = clip(given);
    const known = terminals.get(id);
    if (known) return known;
    const terminal = { id, at: this.state.here(), text: "", bytes: 0, calls: new Set<ToolCall>() };
    terminals.set(id, terminal);
    this.state.track();
    return terminal;
  }
}
