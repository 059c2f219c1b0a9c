import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { LIMITS } from "../../support/limits.js";

export interface Body {
  /** As they were sent. */
  bytes: Buffer;
  /** Absent if they cannot be decoded. */
  text?: string;
  isTooLarge?: boolean;
}

const LIMIT = LIMITS.modelRequestBytes;

class TooLarge extends Error {}

/** The limit holds for the bytes that are sent, and again for what they decode to. */
export async function bodyOf(request: IncomingMessage): Promise<Body> {
  let bytes = Buffer.alloc(0);
  try {
    const parts: Buffer[] = [];
    const collect = collectInto(parts);
    for await (const part of request) collect(part);
    bytes = Buffer.concat(parts);
    let decoded: Buffer = bytes;
    const encodings = request.headers["content-encoding"]?.toLowerCase().match(/[^\s,]+/g) ?? [];
    for (const encoding of encodings.toReversed()) decoded = await decode(decoded, encoding);
    return { bytes, text: decoded.toString() };
  } catch (error) {
    const isTooLarge = error instanceof TooLarge || (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    return { bytes, isTooLarge };
  }
}

function collectInto(parts: Uint8Array[]): (part: Uint8Array) => void {
  let size = 0;
  return (part) => {
    size += part.length;
    if (size > LIMIT) throw new TooLarge();
    parts.push(part);
  };
}

async function decode(bytes: Buffer, encoding: string): Promise<Buffer> {
  if (encoding === "identity") return bytes;
  if (encoding === "zstd") return decodeZstd(bytes);
  const { brotliDecompress, unzip } = await import("node:zlib");
  if (encoding === "br") return promisify(brotliDecompress)(bytes, { maxOutputLength: LIMIT });
  if (/^((x-)?gzip|deflate)$/.test(encoding)) return promisify(unzip)(bytes, { maxOutputLength: LIMIT });
  throw new Error(`Unknown encoding ${encoding}`);
}

async function decodeZstd(bytes: Buffer): Promise<Buffer> {
  if (zstdWindowOf(bytes) > LIMIT) throw new TooLarge();
  const { Decompress } = await import("fzstd");
  const parts: Uint8Array[] = [];
  new Decompress(collectInto(parts)).push(bytes, true);
  return Buffer.concat(parts);
}

/** The memory that a frame's header asks for, which the decoder would take before giving any output (RFC 8878). */
function zstdWindowOf(frame: Buffer): number {
  if (frame.readUInt32LE(0) !== 0xfd2fb528) throw new Error("Not a zstd frame");
  const descriptor = frame.readUInt8(4);
  const [isSingleSegment, hasLongSize] = [descriptor & 0x20, descriptor & 0x80];
  if (!isSingleSegment) return 2 ** (10 + (frame.readUInt8(5) >> 3));
  return hasLongSize ? frame.readUInt32LE(5) : 0;
}
