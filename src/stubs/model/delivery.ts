import type { ServerResponse } from "node:http";
import { pause } from "../../support/wait.js";
import { sendJson } from "../loopback.js";
import type { Dialect, ModelReply } from "./dialect.js";
import type { ModelStep } from "./step.js";

/** Long enough for two writes to reach the agent as two reads. */
const PACKET_GAP_MS = 40;
const NO_RETRY = { "x-should-retry": "false", "retry-after": "0", "retry-after-ms": "1" };

export interface Delivery {
  dialect: Dialect;
  reply: ModelReply;
  step: ModelStep;
  streaming: boolean;
  /** Waits where the step says to hold, which is after this many tokens of a stream. */
  hold(tokens: number): Promise<void>;
  /** Called just before the last bytes leave, unless the agent has hung up. */
  ending(): void;
}

/** Writes one reply at the pace, and with the ending, that its step asks for. */
export async function deliver(
  response: ServerResponse,
  { dialect, reply, step, streaming, hold, ending }: Delivery,
): Promise<void> {
  if (step.fail) {
    ending();
    sendJson(response, step.fail, dialect.error(step.fail, "The scripted model failed on purpose."), NO_RETRY);
    return;
  }
  const write = async (text: string): Promise<void> => {
    let bytes = Buffer.from(text);
    for (let cut = splitPoint(bytes); step.splitCharacters && cut > 0; cut = splitPoint(bytes)) {
      response.write(bytes.subarray(0, cut));
      bytes = bytes.subarray(cut);
      await pause(PACKET_GAP_MS);
    }
    response.write(bytes);
  };
  const early = step.hold === "before-last-token" ? Math.max(0, reply.tokens.length - 1) : 1;
  if (step.hold === "before-first-token" || (step.hold && !streaming))
    await hold(step.hold === "before-first-token" ? 0 : early);
  response.writeHead(200, { "content-type": streaming ? "text/event-stream" : "application/json" });
  const [head, middle, tail] = streaming
    ? streamed(dialect, reply, early)
    : halves(JSON.stringify(dialect.whole(reply)));
  await write(head);
  if (step.hold && step.hold !== "before-first-token" && streaming) await hold(early);
  if (step.end === "cut") {
    await pause(PACKET_GAP_MS);
    ending();
    response.destroy();
    return;
  }
  await write(middle);
  ending();
  response.end(tail);
}

function streamed(dialect: Dialect, reply: ModelReply, early: number): [string, string, string] {
  const { opening, tokens, closing } = dialect.stream(reply);
  return [[...opening, ...tokens.slice(0, early)].join(""), tokens.slice(early).join(""), closing.join("")];
}

function halves(json: string): [string, string, string] {
  return [json.slice(0, 20), json.slice(20, -1), json.slice(-1)];
}

/** Just after the first byte of the next character that has several. */
function splitPoint(bytes: Buffer): number {
  return bytes.findIndex((byte) => byte >= 0xc0) + 1;
}
