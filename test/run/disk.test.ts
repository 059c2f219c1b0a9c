import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { check, lint } from "../../src/index.js";
import { shellLine } from "../../src/support/text.js";
import { BIN, cli, folderWith, odd, only, quirky, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";

const ONE = only("turn/text");
const inShell = (before, args, after, options = {}) =>
  execa("sh", ["-c", `${before} exec ${shellLine([process.execPath, BIN, ...args])} ${after}`], {
    reject: false,
    ...options,
  });

test.concurrent.for([
  ["a trace in a folder that is linted", ["lint", "traces", "--json", "traces/one.ndjson"], "traces/one.ndjson"],
  ["a trace of the run", ["--trace-dir", "traces", "--json", "traces/one.ndjson", "agent"], "traces/one.ndjson"],
  [
    "the agent's script, from a config in another folder",
    ["--config", "sub/config.json", "--json", "sub/agent.js"],
    "sub/agent.js",
  ],
  ["a module", ["--config", "sub/config.json", "--html", "sub/checks.mjs"], "sub/checks.mjs"],
])("a report never replaces %s", async ([, args, path]) => {
  const files = { "traces/one.ndjson": t.ndjson(t.PLAIN), "sub/agent.js": "// The agent", "sub/checks.mjs": "// Ours" };
  const cwd = folderWith({ ...files, "sub/config.json": { command: ["node", "agent.js"], modules: "checks.mjs" } });
  expect(await cli(args, { cwd })).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot go to") });
  expect(readFileSync(join(cwd, path), "utf8")).toBe(files[path]);
});

const RECORDING = `{"acpCheckTrace":1}\n${t.ndjson(t.PLAIN)}`;

test.concurrent.for([
  ["--json", "a recording", RECORDING],
  ["--json", "a package.json", '{\n  "version": 1,\n  "name": "ours"\n}'],
  ["--json", "a baseline", '{ "version": 1, "findings": [] }'],
  ["--json", "text after many blank lines", `${"\n".repeat(5000)}Ours`],
  ["--junit", "another tool's report", '<?xml version="1.0"?>\n<testsuites name="vitest tests"/>'],
  ["--html", "a page", "<!doctype html>\n<title>How we use acp-check</title>"],
])("%s does not replace %s", async ([flag, , text]) => {
  const cwd = folderWith({ theirs: text, trace: t.ndjson(t.PLAIN) });
  expect(await cli(["lint", flag, "theirs", "trace"], { cwd })).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(/theirs: that would replace a file that is not an earlier/),
  });
  expect(readFileSync(join(cwd, "theirs"), "utf8")).toBe(text);
});

test("an output replaces an empty file and its own kind, but no other kind", async () => {
  const cwd = folderWith({ json: "", junit: "\n", html: "", "traces/turn.text.ndjson": "" });
  const run = (json, junit, html) =>
    cli([...ONE, "--json", json, "--junit", junit, "--html", html, "--trace-dir", "traces", ...SAMPLE], { cwd });
  expect((await run("json", "junit", "html")).exitCode).toBe(0);
  const first = readFileSync(join(cwd, "traces/turn.text.ndjson"), "utf8");
  expect((await run("json", "junit", "html")).exitCode).toBe(0);
  expect(readFileSync(join(cwd, "traces/turn.text.ndjson"), "utf8")).not.toBe(first);
  expect((await run("junit", "json", "html")).exitCode).toBe(2);
});

test("a file that comes to a report's place during the run stays", async () => {
  const cwd = folderWith();
  const agent = ["sh", "-c", 'echo Ours > notes; exec "$@"', "sh", ...SAMPLE];
  expect((await cli([...ONE, "--json", "notes", "--", ...agent], { cwd })).exitCode).toBe(2);
  expect(readFileSync(join(cwd, "notes"), "utf8")).toBe("Ours\n");
});

test.concurrent.for([
  ["notes", "Ours"],
  ["a recording", RECORDING],
  ["a link", undefined],
])("a trace does not replace %s, and the run does not start", async ([, text]) => {
  const name = "turn.text.ndjson";
  const traceDir = folderWith(text ? { [name]: text } : {});
  if (!text) symlinkSync("elsewhere", join(traceDir, name));
  await expect(check({ command: SAMPLE, only: ["handshake", "turn/text"], traceDir })).rejects.toThrow(
    /Cannot write a trace to .*turn\.text\.ndjson/,
  );
  expect(readdirSync(traceDir)).toEqual([name]);
  if (text) expect(readFileSync(join(traceDir, name), "utf8")).toBe(text);
});

const canMount = !execaSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", folderWith()], { reject: false }).failed;

test.runIf(canMount).for([
  ["is nearly full", "size=16k", ""],
  ["has room for few files", "nr_inodes=4", ""],
  ["fills up during the run", "size=4m", 'cat /dev/zero > "$TMPDIR/filler";'],
])("a TMPDIR that %s is exit 2, and blames nobody", async ([, limit, filling]) => {
  const agent = ["sh", "-c", `${filling} exec "$@"`, "sh", ...SAMPLE, "--model"];
  const line = shellLine([process.execPath, BIN, "--scripted-model", ...only("tool/write"), "--", ...agent]);
  const mounted = `mount -t tmpfs -o ${limit} none "$TMPDIR" && exec ${line}`;
  const result = await execa("unshare", ["-rm", "sh", "-c", mounted], { env: { TMPDIR: folderWith() }, reject: false });
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/the disk is full.*TMPDIR/) });
  expect(result.stdout).not.toContain("error");
});

test("two runs into one folder leave a whole trace", async () => {
  const traces = folderWith();
  await Promise.all(
    [odd("chunks", "20000"), quirky("none")].map((agent) => cli([...ONE, "--trace-dir", traces, ...agent])),
  );
  expect(readdirSync(traces)).toEqual(["turn.text.ndjson"]);
  expect(await lint([traces])).toMatchObject({ verdict: "pass", findings: [], notices: [] });
});

test.skipIf(!existsSync("/dev/full"))(
  "a report that stdout cannot take is exit 2, and the others are written",
  async () => {
    const cwd = folderWith({ trace: t.ndjson(t.PLAIN) });
    const result = await inShell("", ["lint", "trace", "--json", "-", "--junit", "junit.xml"], "> /dev/full", { cwd });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("the disk is full") });
    expect(existsSync(join(cwd, "junit.xml"))).toBe(true);
  },
);

test("a trace folder that fills up costs the traces, not the verdict", async () => {
  // A limit on the size of files stands in for a full disk.
  const args = [...ONE, "--trace-dir", folderWith(), ...odd("chunks", "5000")];
  expect(await inShell("trap '' XFSZ; ulimit -f 64;", args, "")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/traces in .* are incomplete[\s\S]*PASS/),
  });
});

test("a missing TMPDIR is a usage error", async () =>
  expect(await cli([...ONE, ...quirky("none")], { env: { TMPDIR: "/no/such/folder" } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Set TMPDIR"),
  }));

test("a config with no end is refused", async () =>
  expect(await cli(["--config", "/dev/zero"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("limit of 8 MiB"),
  }));

test("a read-only folder in the workspace is removed", async () => {
  const TMPDIR = folderWith();
  // Root ignores permissions, unless it gives up the capability to.
  const prefix = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program, ...args] = [...prefix, process.execPath, BIN, ...ONE, ...quirky("leaves-read-only-folder")];
  expect((await execa(program, args, { env: { TMPDIR }, reject: false })).exitCode).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
