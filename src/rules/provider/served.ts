import type { ModelRequest } from "../../session/signals.js";
import { marksIn } from "../../trace/marks.js";
import type { ServedReply } from "../../trace/outline.js";

export interface KnownReply extends ServedReply {
  /** Its request asked the provider not to store it. */
  unstored: boolean;
}

/** Clients that hold a signature as bytes may send it back in base64's other alphabet. */
const normal = (signature: string): string => signature.replaceAll("-", "+").replaceAll("_", "/");

/** The scripted model's replies so far, by whatever of them can come back in a request. */
export class Served {
  private readonly byCall = new Map<string | undefined, KnownReply>();
  private readonly byItem = new Map<unknown, KnownReply>();
  private readonly byMark = new Map<string, KnownReply>();
  private readonly bySignature = new Map<string, KnownReply>();

  add({ call: { reply }, form }: ModelRequest): void {
    if (!reply) return;
    const known = { ...reply, unstored: form?.unstored === true };
    for (const prefix of ["resp", "rs", "msg"]) this.byItem.set(`${prefix}_${reply.id}`, known);
    for (const { id } of reply.calls) {
      this.byCall.set(id, known);
      this.byItem.set(`fc_${id}`, known);
    }
    for (const mark of marksIn(reply.reasoning)) this.byMark.set(mark, known);
    if (reply.signature) this.bySignature.set(normal(reply.signature), known);
  }

  withCall(id: string | undefined): KnownReply | undefined {
    return this.byCall.get(id);
  }

  /** By the id that the Responses API gives it, or one of its items. */
  withItem(id: unknown): KnownReply | undefined {
    return this.byItem.get(id);
  }

  hasReasoningWith(marks: string[] = []): boolean {
    return marks.some((mark) => this.byMark.has(mark));
  }

  withSignature(signature = ""): KnownReply | undefined {
    return this.bySignature.get(normal(signature));
  }
}
