import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, lint } from "../../src/index.js";
import { folderWith, outcomeOf, ROOT } from "../support/cli.js";

const options = { command: [process.execPath, join(ROOT, "dist/sample-agent.js"), "--model"], only: ["config/flags"] };

test.concurrent.for([1, 2])("a list of flags that makes a difference passes, in v%i", async (protocol) => {
  const report = await check({ ...options, protocol, flags: [["--persona", "You review code."]] });
  expect(report.findings).toEqual([]);
  expect(outcomeOf(report, "config/mode-applies")).toBe("passed");
});

test.concurrent("one that makes none is named, with no secret in the trace", async () => {
  const [traceDir, secret] = [folderWith(), "orchid-7731-of-the-north"];
  const flags = [["--voice", "{VOICE}"]];
  const report = await check({ ...options, traceDir, flags, secrets: ["VOICE"], env: { VOICE: secret } });
  expect(report.findings).toMatchObject([{ subject: "flags", message: expect.stringContaining("--voice") }]);
  expect(JSON.stringify(report) + readFileSync(join(traceDir, "config.flags.ndjson"), "utf8")).not.toContain(secret);
  expect(await lint([traceDir])).toEqual(report);
});

test.concurrent("without any, the scenario does not apply", async () => {
  expect((await check(options)).scenarios).toMatchObject([{ status: "not-applicable" }]);
});
