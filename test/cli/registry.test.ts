import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { platformKey } from "../../src/client/registry/places.js";
import { readRegistry } from "../../src/client/registry/read.js";
import { judgeRegistry } from "../../src/judge/engine/registry.js";
import { registryRules } from "../../src/rules/registry/index.js";
import { shellLine } from "../../src/support/text.js";
import { cli, folderWith, odd, outcomeOf, reportFrom } from "../support/cli.js";

const HERE = platformKey();
const entry = (id, distribution) => ({ id, name: id, version: "1.0.0", description: "", distribution });
const binary = (id, cmd, more = {}, key = HERE) => entry(id, { binary: { [key]: { archive: "", cmd, ...more } } });
const registry = (...agents) => JSON.stringify({ version: "1.0.0", agents }, null, 2);
const judged = (text) =>
  judgeRegistry(readRegistry(join(folderWith({ "registry.json": text }), "registry.json")), registryRules, {});
const SOUND = binary("ours", process.execPath);
const onWindowsToo = (cmd) => entry("a", { binary: { ...SOUND.distribution.binary, "windows-aarch64": { cmd } } });

describe("the registry's rules", () => {
  test("a file with a BOM, CRLF, comments and trailing commas passes them all", () => {
    const report = judged(`\ufeff// Mine\n${registry(SOUND).replace(/\n}$/, ",\n}")}`.replaceAll("\n", "\r\n"));
    expect(report.rules.map(({ outcome }) => outcome)).toEqual(registryRules.map(() => "passed"));
  });

  test("a syntax error has its line and column, and leaves the rest unexercised", () => {
    const report = judged('{\n  "agents": [\n    { "id": "a" "name": "b" }\n  ]\n}');
    expect(report.findings).toMatchObject([
      { rule: "registry/syntax", message: "At line 3, column 17: comma expected.", location: { line: 3 } },
    ]);
    expect(registryRules.slice(1).map(({ id }) => outcomeOf(report, id))).toEqual(Array(5).fill("not-exercised"));
  });

  test.each([
    ["registry/shape", "error", [entry("a", { binary: { [HERE]: { args: [] } } })]],
    ["registry/shape", "error", [binary("a", process.execPath, { args: "acp" })]],
    ["registry/shape", "warning", [{ ...SOUND, name: undefined }]],
    ["registry/ids", "error", [SOUND, SOUND]],
    ["registry/ids", "warning", [binary("codebuddy-code", process.execPath)]],
    ["registry/ids", "note", [binary("opencode", process.execPath)]],
    ["registry/ids", "note", [binary("devin-cloud", process.execPath)]],
    ["registry/platform", "error", [binary("a", "node", {}, "darwin-arm64")]],
    ["registry/platform", "note", [binary("a", "a.exe", {}, "windows-aarch64")]],
    ["registry/command", "error", [binary("a", "no-such-program")]],
    ["registry/command", "error", [binary("a", import.meta.filename)]],
    ["registry/command", "error", [binary("a", "~/agent")]],
    ["registry/command", "warning", [binary("a", process.execPath, { args: ["/no/such/agent.js"] })]],
    ...["C:\\run.bat", "C:/x/agent.py", "agent.PS1", "agent.mjs"].map((cmd) => [
      "registry/batch-wrapper",
      "warning",
      [onWindowsToo(cmd)],
    ]),
  ])("%s gives a %s (%#)", (rule, severity, agents) => {
    expect(judged(registry(...agents)).findings).toMatchObject([{ rule, severity }]);
  });

  test.each([
    ["the id of the guide's sample", binary("devin-cli", process.execPath)],
    ["a script for another system than Windows", binary("a", join(folderWith({ "a.sh": "" }), "a.sh"))],
    ...["node", "python3.12", "My.Agent", "C:/x/agent.EXE"].map((cmd) => [`${cmd} for Windows`, onWindowsToo(cmd)]),
  ])("%s gives no finding", (_, agent) => expect(judged(registry(agent)).findings).toEqual([]));
});

describe("--agent", () => {
  const wrapper = `#!/bin/sh\nexport WORDS="$0 $* $GREETING"\nexec ${shellLine(odd("tells-env", "WORDS"))}\n`;
  const bin = folderWith({ "npx.sh": wrapper });
  const home = folderWith({
    ".windsurf-next/acp/registry.json": registry(
      binary("wrapped", join(bin, "npx.sh"), { args: ["a b"], env: { GREETING: "hi" } }),
      entry("on-npm", { npx: { package: "made-up@1", args: ["--acp"] } }),
      entry("on-pypi", { uvx: { package: "made-up", args: ["serve"] } }),
      binary("elsewhere", "a.exe", {}, "windows-aarch64"),
    ),
  });
  const env = { HOME: home, PATH: bin };

  test.each([
    ["wrapped", "npx.sh a b hi"],
    ["on-npm", "npx -y made-up@1 --acp"],
    ["on-pypi", "uvx made-up serve"],
  ])("launches %s from the usual place", async (id, words) => {
    const traces = folderWith();
    if (id !== "wrapped") symlinkSync(join(bin, "npx.sh"), join(bin, words.slice(0, 3)));
    expect((await reportFrom(["--agent", id, "--only", "turn/text", "--trace-dir", traces], { env })).exitCode).toBe(0);
    expect(readFileSync(join(traces, "turn.text.ndjson"), "utf8")).toContain(words);
  });

  test.each([
    ["wraped", /Did you mean `wrapped`\? Known ids: wrapped, on-npm/],
    ["elsewhere", /nothing for this machine .* It has windows-aarch64/],
  ])("explains why it cannot launch %s", async (id, message) => {
    expect(await cli(["--agent", id], { env })).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });
});

test("the command takes the report options and exits by its findings", async () => {
  const cwd = folderWith({ "bad.json": registry(SOUND, SOUND), "good.json": registry(SOUND) });
  expect((await reportFrom(["registry", "bad.json"], { cwd })).exitCode).toBe(1);
  expect((await cli(["registry", "good.json"], { cwd })).exitCode).toBe(0);
  expect((await cli(["registry", "good.json", "--json", "good.json"], { cwd })).exitCode).toBe(2);
});
