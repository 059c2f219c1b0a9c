import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packedIn } from "../support/browser.js";
import { cli, folderWith, odd, reportFrom, SAMPLE } from "../support/cli.js";

const cwd = folderWith({
  "plain.js": "",
  "crlf.sh": "#!/bin/sh\r\n",
  "typo.json": { comand: ["x"] },
  "nested-typo.json": { prompts: { lng: "x" } },
  "seconds.json": { timeout: 5 },
  "syntax.json": '{\n  "strict": true\n  "jobs": 1\n}',
  "twice.json": '{ "jobs": 1, "jobs": 2 }',
  "utf16.json": Buffer.from("\ufeff{}", "utf16le"),
  "deep.json": "[".repeat(200_000),
  "rule.json": { rules: { "cancel/latncy": "off" } },
  "home.json": { home: { "../x": "" } },
  "module.json": { modules: "throws.mjs" },
  "throws.mjs":
    'export const rule = { id: "own/rule", severity: "note", fix: "x", create: () => ({ message() { throw new Error("oops"); } }) };',
});

test.concurrent.for([
  [[], /No agent to check/],
  [["./missing"], /Cannot start "\.\/missing": there is no/],
  [["./plain.js"], /not executable/],
  [["./crlf.sh"], /#! line.*CRLF/],
  [["node agent.js"], /separate words/],
  [["--", "rules"], /Cannot start "rules"/],
  [["--onyl", "x", "agent"], /unknown option '--onyl'.*--only/],
  [["--only", "cancle", "agent"], /matches no scenario\. Did you mean `cancel`/],
  [["--only", "model/message-form", "agent"], /takes scenarios, and model\/message-form is a rule/],
  [["--timeout", "5", "agent"], /with a unit/],
  [["--repeat", "0", "agent"], /whole number/],
  [["--env", "NAME", "agent"], /NAME=value/],
  [["--real-model", "--env", "URL={modelUrl}", "agent"], /needs the scripted model/],
  [["--json", "./crlf.sh", "agent"], /not an earlier JSON report\. Give --json a file name of its own/],
  [["--html", "missing/report.html", "agent"], /folder missing does not exist/],
  [["--json", "-", "--junit", "-", "agent"], /used by --json/],
  [["--trace-dir", "plain.js", "agent"], /Cannot write traces/],
  [["--baseline", "none.json", "agent"], /--update-baseline/],
  [["--mode", "nope", ...SAMPLE], /no mode "nope"\. It offers ask, chat/],
  [["--auth-method", "nope", ...SAMPLE], /no auth method "nope"/],
  [["--config", "typo.json"], /no key "comand"\. The nearest is "command"/],
  [["--config", "nested-typo.json"], /The nearest is "long"/],
  [["--config", "seconds.json"], /"timeout" must be string, such as "5s"/],
  [["--config", "syntax.json"], /syntax\.json:3:3: comma expected/],
  [["--config", "twice.json"], /"jobs" is given twice/],
  [["--config", "utf16.json"], /save it as UTF-8/],
  [["--config", "deep.json"], /nested too deeply/],
  [["--config", "rule.json", "agent"], /The nearest is cancel\/latency/],
  [["--config", "home.json", "agent"], /stay inside/],
  [["--config", "module.json", ...SAMPLE], /own\/rule in .* threw: oops/],
  [["lint", "plain.js"], /holds no trace events/],
  [["lint", "typo.json", "--json", "typo.json"], /an input/],
  [["explain", "cancel/stop"], /The nearest is/],
  [["demo", "--fault", "baner"], /Did you mean `banner`/],
])("%j gets one clear line and exit 2", async ([args, message]) => {
  const { exitCode, stderr } = await cli(args, { cwd });
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^acp-check: [^\n]+$/);
  expect(exitCode).toBe(2);
});

test.concurrent.for([
  [["--help"], /--scripted-model[\s\S]*record/],
  [["rules"], /cancel\/stop-reason +error/],
  [["scenarios"], /auth\/logout .*\(opt-in\)/],
  [["explain", "desktop/no-modes"], /Fix +Offer the same choices/],
])("%j", async ([args, text]) => {
  expect(await cli(args)).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(text) });
});

test("a config as people save it starts the agent in its folder, with a HOME of its own, and flags win", async () => {
  const config = { command: odd("tells-env", "HOME"), home: { ".rc": "x" }, only: "cancel", traceDir: "traces" };
  const saved =
    `\ufeff// Our agent\n\n${JSON.stringify(config, null, 2).replace(/\n}$/, ", /* last */\n}")}\n`.replaceAll(
      "\n",
      "\r\n",
    );
  const folder = folderWith({ "sub/acp-check.config.json": saved });
  const { report } = await reportFrom(["--config", "sub/acp-check.config.json", "--only", "turn/text"], {
    cwd: folder,
  });
  expect(report.scenarios).toMatchObject([{ id: "turn/text", status: "ran" }]);
  expect(readFileSync(join(folder, "sub/traces/turn.text.ndjson"), "utf8")).toMatch(
    /acp-check-\w+\/home in [^"]*\/sub\\"/,
  );
});

test("secrets are in nothing that is saved or shown", async () => {
  const [folder, secret] = [folderWith(), "sk-live-0123456789"];
  const flags = ["--env", `MY_API_KEY=${secret}`, "--only", "turn/text", "--trace-dir", ".", "--html", "report.html"];
  const { stdout } = await cli([...flags, ...odd("tells-env", "MY_API_KEY"), "--token", "hunter2-hunter2"], {
    cwd: folder,
  });
  const all = [
    stdout,
    ...["turn.text.ndjson", "report.html"].map((name) => readFileSync(join(folder, name), "utf8")),
    packedIn(readFileSync(join(folder, "report.html"), "utf8")),
  ].join();
  expect(all).toContain("[redacted] in");
  expect(all).not.toMatch(/sk-live|hunter2/);
});
