import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import { dig, type JsonObject, stringAt, stringsIn } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { FILE_TEXT_KEPT } from "../../trace/events.js";
import { marksIn } from "../../trace/marks.js";
import type { FoldState } from "../fold-state.js";
import { lastPartOf } from "../tool-effects.js";
import type { AgentProcess, AskedForm, ServedFile, Turn } from "../types.js";

const FILES_KEPT = 50;

/** Takes the client's answer to a request. */
export type Settle = (result: unknown, error: RpcError | undefined) => void;

/** Follows what the agent has the client do for it. */
export class ClientWorkFold {
  constructor(
    private readonly state: FoldState,
    private readonly connection: AgentProcess,
  ) {}

  requested(method: string, params: JsonObject, turn: Turn | undefined): Settle | undefined {
    if (method.startsWith("fs/")) return turn && this.file(method, params, turn);
    if (method === "terminal/create") return this.create(turn);
    if (method.startsWith("terminal/")) return this.terminal(method, params);
    return method === "elicitation/create" && turn ? this.form(params, turn) : undefined;
  }

  private file(method: string, params: JsonObject, turn: Turn): Settle | undefined {
    if (!turn.script || turn.servedFiles.length >= FILES_KEPT) return undefined;
    const served: ServedFile = {
      isWrite: method === "fs/write_text_file",
      path: clip(stringAt(params, "path") ?? "", 500),
      at: this.state.here(),
    };
    const sent = stringAt(params, "content");
    turn.servedFiles.push(served);
    return (result, error) => {
      const isSaved = ([path]: [string, string]): boolean => lastPartOf(path) === lastPartOf(served.path);
      if (served.isWrite && !error)
        this.connection.unsaved = new Map([...this.connection.unsaved].filter((one) => !isSaved(one)));
      const text = error ? undefined : (sent ?? stringAt(result, "content"));
      Object.assign(served, { text: text && clip(text, FILE_TEXT_KEPT), error, answeredAt: this.state.here() });
    };
  }

  private create(turn: Turn | undefined): Settle {
    const { state, connection } = this;
    const at = state.here();
    return (result, error) => {
      const id = stringAt(result, "terminalId");
      // Earlier releases offered a terminal in one scenario, and did not serve it.
      if (turn && error?.code === ERROR.methodNotFound && connection.offered?.terminal) turn.lackedTerminal = true;
      if (id === undefined) return;
      connection.clientTerminals.set(clip(id), { id: clip(id), at, turn });
      state.track();
    };
  }

  private terminal(method: string, params: JsonObject): Settle | undefined {
    const terminal = this.connection.clientTerminals.get(clip(stringAt(params, "terminalId") ?? ""));
    if (!terminal) return undefined;
    if (method === "terminal/release") terminal.releasedAt ??= this.state.here();
    return (result) => {
      const isLastOutput = method === "terminal/output" && dig(result, "exitStatus");
      if (isLastOutput || (method === "terminal/kill" && result)) terminal.doneAt ??= this.state.here();
    };
  }

  private form(params: JsonObject, turn: Turn): Settle {
    const marksOf = (value: unknown): string[] => [...new Set(marksIn(stringsIn(value).join(" ")))];
    const form: AskedForm = { at: this.state.here(), offered: marksOf(params.requestedSchema), chosen: [] };
    turn.forms.push(form);
    this.state.track();
    return (result) =>
      Object.assign(form, {
        answeredAt: this.state.here(),
        action: clip(stringAt(result, "action") ?? "error", 40),
        chosen: marksOf(dig(result, "content")),
      });
  }
}
