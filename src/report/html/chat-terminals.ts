import { showsMetaOutput } from "../../session/client-work.js";
import type { FoldState } from "../../session/fold-state.js";
import { exitOf } from "../../session/item-details.js";
import type { AgentRequest, ClientAnswer } from "../../session/signals.js";
import { TEXT_KEPT } from "../../session/transcript.js";
import { asString, dig, type JsonObject, objectOr, stringAt, stringsIn } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { ChatLog, Fields } from "./chat-log.js";
import type { ChatItem } from "./viewer/chat/data.js";

/** Where the items of one session go. A subagent's go into the chat of its root, under its name. */
export interface Writer {
  log: ChatLog;
  /** Ids are unique only within a session, and a replay repeats them. */
  scope: string;
  put(key: unknown, fields: Fields): number;
}

const keyOf = ({ scope }: Writer, id: unknown): string => `terminal ${clip(asString(id))} ${scope}`;

/** Puts terminals into the tool calls that show them: the client's own, those of v2, and those that `_meta` feeds. */
export class ChatTerminals {
  /** By chat and key, the tool call that has named a terminal which is yet to come. */
  private readonly awaited = new Map<ChatLog, Map<string, () => void>>();

  constructor(private readonly state: FoldState) {}

  /** Returns what takes the client's answer. */
  requested(writer: Writer, { method, params }: AgentRequest): ((answer: ClientAnswer) => void) | undefined {
    if (method === "terminal/create") {
      const asked = this.state.eventNumber;
      const title = clip([asString(params.command), ...stringsIn(params.args)].join(" "), 1000);
      return ({ result }) => {
        const id = stringAt(result, "terminalId");
        if (id === undefined) return;
        const unseen = "No tool call holds this terminal, so the user does not see it.";
        const events: ChatItem["events"] = [[asked, asked]];
        writer.put(keyOf(writer, id), { type: "terminal", title, status: "running", unseen, event: asked, events });
      };
    }
    const key = keyOf(writer, params.terminalId);
    if (!writer.log.itemOf(key)) return undefined;
    writer.put(key, {});
    return ({ result, error }) => {
      const { text = "", status } = writer.log.itemOf(key) ?? {};
      const exit = exitOf(method === "terminal/wait_for_exit" ? result : dig(result, "exitStatus"));
      const isKilled = !error && status === "running" && /kill|release/.test(method);
      const output = stringAt(result, "output");
      writer.put(key, {
        text: output === undefined ? text : clip(output, TEXT_KEPT),
        status: exit ?? (isKilled ? "ended by the agent" : status),
      });
    };
  }

  /** A terminal of v2 has come, or changed. */
  updated(writer: Writer, id: string | undefined, index: number): void {
    writer.log.alias(keyOf(writer, id), index);
    const awaited = this.awaited.get(writer.log);
    const embed = awaited?.get(keyOf(writer, id));
    awaited?.delete(keyOf(writer, id));
    embed?.();
  }

  /** A tool call has changed. Its `_meta` may open, fill or end a terminal of the agent's own. */
  called(writer: Writer, call: number, held: string[], body: JsonObject): void {
    const { connection } = this.state.conversation;
    const meta = objectOr(connection.version === 1 && showsMetaOutput(connection) && body._meta);
    const [output, exit] = [meta.terminal_output, meta.terminal_exit].map(objectOr) as [JsonObject, JsonObject];
    const own = stringAt(meta.terminal_info ?? meta.terminal_output ?? exit, "terminal_id");
    if (own !== undefined) {
      const old = writer.log.itemOf(keyOf(writer, own));
      const text = (old?.text ?? "") + (old?.isCut ? "" : asString(output.data));
      const ended = meta.terminal_exit ? exitOf({ exitCode: exit.exit_code, signal: exit.signal }) : undefined;
      const isCut = text.length > TEXT_KEPT || undefined;
      writer.put(keyOf(writer, own), {
        type: "terminal",
        title: writer.log.chat.items[call]?.title,
        text: isCut ? clip(text, TEXT_KEPT) : text,
        isCut,
        status: ended ?? old?.status,
      });
    }
    this.embed(writer, call, own === undefined ? held : [...held, own]);
  }

  /** A terminal stays in the first call that held it, also when that gets other content. */
  private embed(writer: Writer, call: number, ids: string[]): void {
    const { log } = writer;
    const before = log.chat.items[call]?.terminals ?? [];
    if (ids.length === 0) return;
    const named = ids.map((id) => log.indexOf(keyOf(writer, id)) ?? null);
    for (const index of named)
      if (index !== null && log.chat.items[index]?.shownIn === undefined)
        log.amend(index, { shownIn: call, unseen: undefined });
    const isOwn = (index: number | null): boolean => index === null || log.chat.items[index]?.shownIn === call;
    const terminals = [...new Set([...before.filter((index) => index !== null), ...named.filter(isOwn)])];
    log.amend(call, { terminals: terminals.length > 0 ? terminals : undefined });
    const awaited = this.awaited.get(log) ?? new Map<string, () => void>();
    this.awaited.set(log, awaited);
    for (const id of ids.filter((_, place) => named[place] === null))
      awaited.set(keyOf(writer, id), () => this.embed(writer, call, ids));
  }
}
