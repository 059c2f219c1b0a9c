// The SDK's client talks to a real agent through `record`; the trace must hold the same bytes, and `lint` must judge it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lint } from "../../dist/index.js";
import { talkThroughRecord } from "../support/sdk-client.js";
import { BIN, commandOf, insistOnIsolation } from "./agents.js";

insistOnIsolation();
const answer = {
  choices: [{ index: 0, delta: { role: "assistant", content: "Grüße zurück" }, finish_reason: "stop" }],
};
const model = createServer((_, response) =>
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(`data: ${JSON.stringify(answer)}\n\ndata: [DONE]\n\n`),
);
await once(model.listen(0, "127.0.0.1"), "listening");
const options = { baseURL: `http://127.0.0.1:${model.address().port}/v1`, apiKey: "dummy" };
const provider = { mock: { npm: "@ai-sdk/openai-compatible", options, models: { model: {} } } };
const settings = {
  OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/model", provider }),
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  npm_config_offline: "true",
};
const cwd = mkdtempSync(join(tmpdir(), "acp-check-record-"));
try {
  const trace = join(cwd, "trace.ndjson");
  const env = { PATH: process.env.PATH, HOME: cwd, ...settings };
  const { stopReason, sent, received, recorded } = await talkThroughRecord({
    bin: BIN,
    trace,
    command: commandOf("opencode"),
    cwd,
    env,
  });
  assert.equal(stopReason, "end_turn");
  assert.deepEqual(recorded, { client: sent, agent: received });
  const { verdict, agent } = await lint([trace]);
  assert.equal(verdict, "pass");
  console.log(
    `${agent.name} ${agent.version}: ${Buffer.byteLength(sent + received)} bytes went through record unchanged; lint says ${verdict}.`,
  );
} finally {
  model.close();
  rmSync(cwd, { recursive: true });
}
