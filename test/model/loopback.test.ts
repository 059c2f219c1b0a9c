import { once } from "node:events";
import { request } from "node:http";
import { connect as connectHttp2 } from "node:http2";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { brotliCompressSync, constants, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { sendJson, serveOnLoopback } from "../../src/machine/http/loopback.js";
import { LIMITS } from "../../src/support/limits.js";
import { PROMPT, serve, TEXT } from "./served-model.js";

const VALUE = { text: "Grüße, Grüße, Grüße, Grüße, Grüße, Grüße, Grüße, Grüße" };
const JSON_BYTES = Buffer.from(JSON.stringify(VALUE));
/** VALUE as the zstd command writes it, since Node 20 cannot. */
const AS_ZSTD = Buffer.from("KLUv/QRY3QAAoHsidGV4dCI6Ikdyw7zDn2UsICJ9AQBEqYQB8daFTg==", "base64");
const TOO_MUCH = Buffer.alloc(LIMITS.modelRequestBytes + 1, " ");

/** A frame with a window of 2 ** windowBits bytes, whose blocks are each 128 KiB of spaces. */
function zstdOfSpaces(windowBits, blocks) {
  const block = (_, index) => [index === blocks - 1 ? 3 : 2, 0, 0x10, 0x20];
  return Buffer.from([
    0x28,
    0xb5,
    0x2f,
    0xfd,
    0,
    (windowBits - 10) << 3,
    ...Array.from({ length: blocks }, block).flat(),
  ]);
}

async function echo() {
  const troubles = [];
  const server = await serveOnLoopback((_request, body, response) => sendJson(response, 200, body ?? "unread"), {
    onFault: (error) => troubles.push(error),
    onTooLarge: () => troubles.push("too large"),
  });
  onTestFinished(server.close);
  return { ...server, troubles };
}

function http2To(url) {
  const session = connectHttp2(url).on("error", () => {});
  onTestFinished(() => session.destroy());
  return session;
}

const POSTS = {
  async "HTTP/1"(url, body, headers = {}) {
    const [response] = await once(request(url, { method: "POST", headers }).end(body), "response");
    return [response.statusCode, await text(response)];
  },
  async "HTTP/2"(url, body, headers = {}) {
    const stream = http2To(url).request({ ":method": "POST", ...headers });
    const [{ ":status": status }] = await once(stream.end(body), "response");
    return [status, await text(stream)];
  },
};

describe.each(Object.entries(POSTS))("over %s", (_, post) => {
  test.each([
    ["identity", JSON_BYTES],
    ["gzip", gzipSync(JSON_BYTES)],
    ["deflate", deflateSync(JSON_BYTES)],
    ["br", brotliCompressSync(JSON_BYTES)],
    ["zstd", AS_ZSTD],
    ["zstd, GZIP", gzipSync(AS_ZSTD)],
  ])("reads a body in %s", async (encoding, body) => {
    expect(await post((await echo()).url, body, { "content-encoding": encoding })).toEqual([
      200,
      JSON.stringify(VALUE),
    ]);
  });

  test("reads a body of many packets", async () => {
    const body = JSON.stringify("x".repeat(1_000_000));
    expect(await post((await echo()).url, body)).toEqual([200, body]);
  });

  test.each([
    ["gzip", JSON_BYTES],
    ["zstd", JSON_BYTES],
    ["zstd", AS_ZSTD.subarray(0, 20)],
    ["compress", JSON_BYTES],
  ])("takes what it cannot decode as %s for no JSON", async (encoding, body) => {
    const { url, troubles } = await echo();
    expect(await post(url, body, { "content-encoding": encoding })).toEqual([200, '"unread"']);
    expect(troubles).toEqual([]);
  });

  test.each([
    ["identity", "in size", () => TOO_MUCH],
    ["gzip", "once decoded", () => gzipSync(TOO_MUCH, { level: 1 })],
    ["br", "once decoded", () => brotliCompressSync(TOO_MUCH, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
    ["zstd", "once decoded", () => zstdOfSpaces(17, 257)],
    ["zstd", "in its window", () => zstdOfSpaces(30, 1)],
  ])("refuses a body in %s that is too large %s", async (encoding, _how, body) => {
    const { url, troubles } = await echo();
    expect(await post(url, body(), { "content-encoding": encoding })).toEqual([413, ""]);
    expect(troubles).toEqual(["too large"]);
  });
});

test("goes on after connections that say little or nothing, and closes those that stay", async () => {
  const { url, close, troubles } = await echo();
  const [leaving, silent] = [1, 2].map(() => connect(Number(new URL(url).port), "127.0.0.1").resume());
  await once(leaving.end("PR"), "close");
  expect(await POSTS["HTTP/1"](url, "1")).toEqual([200, "1"]);
  close();
  await once(silent, "close");
  expect(troubles).toEqual([]);
});

describe("a held reply over HTTP/2", () => {
  async function held(hold) {
    const served = await serve({ say: TEXT, hold });
    const session = http2To(served.url);
    const stream = session.request({ ":method": "POST", ":path": "/model/m/converse-stream" }).on("error", () => {});
    stream.end(JSON.stringify({ messages: [{ role: "user", content: [{ text: PROMPT }] }] })).resume();
    await served.held.opened;
    return { ...served, session };
  }

  test.each(["before-first-token", "after-first-token"])("ends when the connection is dropped %s", async (hold) => {
    const { session, ended, events } = await held(hold);
    session.destroy();
    await ended.opened;
    expect(events.at(-1)).toMatchObject({ event: "model-end", hungUp: true });
  });

  test("ends, with its connection, when the server is closed", async () => {
    const { session, close, ended, script } = await held("after-first-token");
    close();
    await Promise.all([ended.opened, new Promise((resolve) => session.once("close", resolve))]);
    expect(script.openReplies).toBe(0);
  });
});

test("the model answers a WebSocket upgrade with 426", async () => {
  const { url, events } = await serve({});
  const headers = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": "13" };
  const [response] = await once(request(`${url}/v1/responses`, { headers }).end(), "response");
  expect([response.statusCode, await text(response)]).toEqual([426, expect.stringContaining("HTTP only")]);
  expect(events).toEqual([{ event: "model-unserved", route: "GET /v1/responses", status: 426 }]);
});
