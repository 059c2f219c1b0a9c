import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, lint } from "../../src/index.js";
import { faultLines, faulty, folderWith, ROOT, SAMPLE } from "../support/cli.js";

const SEED = 20_261_226;

test("secrets in the environment change no verdict, live or saved", async () => {
  const values = [
    "workspace",
    "cancelled",
    "session/prompt",
    "the scripted model",
    "/acp-check-",
    '","params":{"',
    "mid-stream",
    "acp-check-job",
  ];
  const env = Object.fromEntries(values.map((value, index) => [`KEY_${index}`, value]));
  const options = {
    command: [...faulty("slow-cancel"), "--model"],
    scriptedModel: true,
    repeat: 1,
    only: ["turn/text", "tool/allow", "session/load", "cancel/mid-stream"],
  };
  const traceDir = folderWith();
  const baseline = [{ rule: "cancel/latency", subject: "mid-stream" }];
  const report = await check({ ...options, env, traceDir, baseline, strict: true });
  for (const { verdict, findings } of [report, await lint([traceDir], { baseline, strict: true })])
    expect({ verdict, findings }).toMatchObject({
      verdict: "pass",
      findings: [{ rule: "cancel/latency", known: true }],
    });
});

const LIVE = fc.sample(
  fc.tuple(
    fc.constantFrom(
      "turn/several",
      "session/load",
      "session/concurrent",
      "cancel/mid-stream",
      "cancel/one-of-two",
      "stop/refusal",
      "tool/reject",
      "desktop/during-turn",
    ),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom("kill", "silence", "error"),
    fc.boolean(),
  ),
  { seed: SEED, numRuns: 12, unbiased: true },
);

test.concurrent.for(LIVE)(
  "live, in %s, reply %i after the first scenario: %s (scripted model: %s)",
  async ([scenario, nth, action, scripted], { expect }) => {
    const counter = folderWith();
    const scriptedModel = scripted || scenario.startsWith("stop/");
    const meddler = [process.execPath, join(ROOT, "test/agents/meddler.js"), counter, "reply", String(3 + nth), action];
    const command = [...meddler, ...SAMPLE, ...(scriptedModel ? ["--model"] : [])];
    const report = await check({
      command,
      scriptedModel,
      only: ["turn/text", scenario],
      timeout: "6s",
      startupTimeout: "10s",
    });
    expect(existsSync(join(counter, "done"))).toBe(true);
    expect(report.verdict === "pass" && faultLines(report).length === 0).toBe(false);
  },
);
