// AWS's binary framing: two lengths, a checksum of those, headers, a payload, and a checksum of it all.
import type { JsonObject } from "../../../support/json.js";

export const AWS_EVENT_STREAM = "application/vnd.amazon.eventstream";

const STRING_HEADER = 7;
/** The two lengths and the two checksums. */
const OVERHEAD_BYTES = 16;

function bigEndian(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function withLength(text: string, lengthBytes: number): Buffer[] {
  const bytes = Buffer.from(text);
  return [bigEndian(bytes.length, lengthBytes), bytes];
}

function withChecksum(...parts: Buffer[]): Buffer {
  // Not imported, so that only a run that speaks this dialect loads zlib.
  const { crc32 } = process.getBuiltinModule("node:zlib");
  const bytes = Buffer.concat(parts);
  return Buffer.concat([bytes, bigEndian(crc32(bytes), 4)]);
}

export function awsMessage(kind: "event" | "exception", type: string, data: JsonObject): Uint8Array {
  const fields = { [`:${kind}-type`]: type, ":content-type": "application/json", ":message-type": kind };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      ...withLength(name, 1),
      Buffer.of(STRING_HEADER),
      ...withLength(value, 2),
    ]),
  );
  const payload = Buffer.from(JSON.stringify(data));
  const total = OVERHEAD_BYTES + headers.length + payload.length;
  return withChecksum(withChecksum(bigEndian(total, 4), bigEndian(headers.length, 4)), headers, payload);
}
