import type { ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { sendJson } from "../machine/http/loopback.js";
import { FAILURE } from "./dialects/failures.js";
import type { Asked, ErrorReply, Frame, Frames, ModelReply, ReplyWriter } from "./reply.js";
import type { ModelStep } from "./step.js";

/** Long enough for two writes to reach the agent as two reads. */
const PACKET_GAP_MS = 40;
const NO_RETRY = { "x-should-retry": "false", "retry-after": "0", "retry-after-ms": "1" };

export interface Delivery {
  writer: ReplyWriter;
  reply: ModelReply;
  asked: Asked;
  step: ModelStep;
  streaming: boolean;
  /** Waits where the step says to hold, which is after this many tokens of a stream. */
  hold(tokens: number): Promise<void>;
  /** Called just before the last bytes leave, unless the agent has hung up. */
  ending(): void;
}

/** The HTTP error that a step asks for, as this provider gives it. */
export function failureOf(
  { fail, retryAfterMs }: ModelStep,
  writer: ReplyWriter,
  asked: Asked,
): Required<ErrorReply> | undefined {
  if (typeof fail !== "number") return undefined;
  const error = writer.error(fail, FAILURE, { asked, retryAfterMs });
  const advice = retryAfterMs === undefined ? NO_RETRY : {};
  return { status: fail, ...error, headers: { ...advice, ...error.headers } };
}

/** Writes one reply at the pace, and with the ending, that its step asks for. */
export async function deliver(
  response: ServerResponse,
  { writer, reply, asked, step, streaming, hold, ending }: Delivery,
): Promise<void> {
  if (step.pauseMs) await pause(step.pauseMs);
  const failure = failureOf(step, writer, asked);
  if (failure) {
    const { status, body, headers } = failure;
    ending();
    if (step.fromProxy) response.writeHead(status, { "content-type": "text/html" }).end(`<h1>${FAILURE}</h1>`);
    else sendJson(response, status, body, headers);
    return;
  }
  const write = async (frames: Frame[]): Promise<void> => {
    let bytes = bytesOf(frames);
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
  const { contentType, opening, tokens, closing } = streaming
    ? writer.stream(reply, asked)
    : inThreeParts(JSON.stringify(writer.whole(reply, asked)));
  const sentFirst = streaming ? early : 0;
  if (step.end !== "cut" || step.say !== "" || reply.calls.length > 0) {
    response.writeHead(200, { "content-type": contentType });
    await write([...opening, ...tokens.slice(0, sentFirst)]);
  }
  if (step.hold && step.hold !== "before-first-token" && streaming) await hold(early);
  if (step.end === "cut") {
    await pause(PACKET_GAP_MS);
    ending();
    // With no error, HTTP/2 would end the stream as if all were well.
    response.destroy(new Error("The reply is cut on purpose."));
    return;
  }
  await write(tokens.slice(sentFirst));
  if (step.pauseMs) await pause(step.pauseMs);
  ending();
  response.end(bytesOf(closing));
}

function bytesOf(frames: Frame[]): Buffer {
  return Buffer.concat(frames.map((frame) => (typeof frame === "string" ? Buffer.from(frame) : frame)));
}

/** So that a reply that is not streamed can be cut, and its characters split, like one that is. */
function inThreeParts(json: string): Frames {
  const bytes = Buffer.from(json);
  return {
    contentType: "application/json",
    opening: [bytes.subarray(0, 20)],
    tokens: [bytes.subarray(20, -1)],
    closing: [bytes.subarray(-1)],
  };
}

/** Just after the first byte of the next character that has several. */
function splitPoint(bytes: Buffer): number {
  return bytes.findIndex((byte) => byte >= 0xc0) + 1;
}
