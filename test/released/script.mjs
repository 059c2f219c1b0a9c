// Written for release 36bc645, and never to be changed.
import assert from "node:assert/strict";
import { check, converse, lint, UsageError } from "acp-check";

const agent = {
  command: ["node", "../../dist/sample-agent.js", "--model"],
  scriptedModel: true,
  timeout: 30_000,
  jobs: 2,
};

const report = await check({
  ...agent,
  only: ["cancel/mid-stream"],
  repeat: 1,
  mode: undefined,
  signal: new AbortController().signal,
});
assert.deepEqual([report.version, report.protocolVersion, report.verdict, report.conclusive], [1, 1, "pass", true]);
assert.deepEqual(report.agent, { name: "sample-agent", version: "1.0.0" });
assert.deepEqual(
  report.cancellations.map(({ moment, outcome, stopReason }) => [moment, outcome, stopReason]),
  [["mid-stream", "cancelled", "cancelled"]],
);

const held = await converse(agent, async (driver) => {
  const turn = (await driver.open()).start("Say hello", { model: { shell: "echo hello" }, permission: "hold" });
  await turn.reaches("permission");
  return turn.cancel();
});
assert.deepEqual(
  [held.result.stopReason, held.result.permissionRequests.length, held.report.verdict],
  ["cancelled", 1, "pass"],
);

const { findings } = await lint(["traces"]);
assert.ok((await lint(["traces"], { baseline: findings, strict: true })).findings.every(({ known }) => known));

await assert.rejects(check({ ...agent, only: ["no/such"] }), UsageError);
console.log("It works.");
