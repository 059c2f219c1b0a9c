// The SDK's client talks to a real agent through `record`; the trace must hold the same bytes, and `lint` must judge it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { lint } from "../../dist/index.js";
import { talkThroughRecord } from "../support/sdk-client.js";
import { BIN, FOLDER, insistOnIsolation } from "./agents.js";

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
const config = parse(
  readFileSync(join(FOLDER, "opencode.config.json"), "utf8").replaceAll(
    "{modelUrl}",
    `http://127.0.0.1:${model.address().port}`,
  ),
);
const cwd = mkdtempSync(join(tmpdir(), "acp-check-record-"));
try {
  const trace = join(cwd, "trace.ndjson");
  const [program, ...args] = config.command;
  const env = { PATH: process.env.PATH, HOME: cwd, ...config.env };
  const { stopReason, sent, received, recorded } = await talkThroughRecord({
    bin: BIN,
    trace,
    command: [join(FOLDER, program), ...args],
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
