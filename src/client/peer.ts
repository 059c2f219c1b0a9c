import { randomUUID } from "node:crypto";
import type { Outgoing } from "../machine/agent/process.js";
import type { RpcError } from "../protocol/jsonrpc.js";
import { ERROR } from "../protocol/jsonrpc.js";
import type { Reading } from "../protocol/message.js";
import { reasonOf } from "../support/errors.js";
import { isObject, type JsonObject, stringAt } from "../support/json.js";
import { Latch } from "../support/wait.js";
import type { ClientProfile } from "./profiles/profile.js";

/** Has neither field if no reply came. */
export interface Reply {
  result?: JsonObject;
  error?: RpcError;
}

export interface Call {
  id: string | number;
  outgoing: Outgoing;
  /** By `performance.now()`. */
  madeAt: number;
  reply: Reply;
  /** Opens when the reply comes or the agent goes. */
  ended: Latch;
  /** Called as the reply is read, ahead of any line behind it. */
  onReply?(): void;
}

export interface Handlers {
  request(method: string, params: JsonObject): Promise<JsonObject | null>;
}

/** Thrown by a handler to answer with an error. */
export class Refusal extends Error {
  constructor(readonly error: RpcError) {
    super(error.message);
  }
}

/** The client's end of JSON-RPC. It forgives what it can, so that one fault does not hide the next; rules do the judging. */
export class Peer {
  private sent = 0;
  private readonly calls = new Map<string, Call>();

  constructor(
    private readonly send: (outgoing: Outgoing) => void,
    private readonly handlers: Handlers,
    private readonly ways: Pick<ClientProfile, "ids" | "envelope">,
  ) {}

  get isIdle(): boolean {
    return this.calls.size === 0;
  }

  /** Prepares a request. The caller sends it, since how it is written can be the test. */
  prepare(method: string, params: unknown, probe?: string, id: string | number = this.nextId()): Call {
    const outgoing = { line: this.lineOf("request", { id, method, params }), probe };
    const call = { id, outgoing, madeAt: performance.now(), reply: {}, ended: new Latch() };
    this.calls.set(String(id), call);
    return call;
  }

  notification(method: string, params: unknown): string {
    return this.lineOf("notification", { method, params });
  }

  receive({ json, kind }: Reading): void {
    if (!json) return;
    if (kind === "response") this.settle(json);
    else if (kind === "request") void this.answer(json);
  }

  abandonAll(): void {
    for (const call of this.calls.values()) call.ended.open();
    this.calls.clear();
  }

  private nextId(): string | number {
    const { ids } = this.ways;
    return ids === "uuid" ? randomUUID() : this.sent++ + Number(ids === "from-1");
  }

  private lineOf(kind: "request" | "notification" | "response", message: JsonObject): string {
    return JSON.stringify({ type: this.ways.envelope?.[kind], jsonrpc: "2.0", ...message });
  }

  private settle({ id, result, error }: JsonObject): void {
    const call = typeof id === "object" ? undefined : this.calls.get(String(id));
    if (!call) return;
    this.calls.delete(String(id));
    if (error == null || result != null) call.reply.result = isObject(result) ? result : {};
    else call.reply.error = { ...Object(error), message: stringAt(error, "message") ?? "" };
    call.onReply?.();
    call.ended.open();
  }

  private async answer({ id, method, params }: JsonObject): Promise<void> {
    try {
      const result = await this.handlers.request(
        typeof method === "string" ? method : "",
        isObject(params) ? params : {},
      );
      this.send({ line: this.lineOf("response", { id, result }) });
    } catch (thrown) {
      const error = thrown instanceof Refusal ? thrown.error : { code: ERROR.internal, message: reasonOf(thrown) };
      this.send({ line: this.lineOf("response", { id, error }) });
    }
  }
}
