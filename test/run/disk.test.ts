import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { shellLine } from "../../src/support/text.js";
import { BIN, cli, folderWith, odd, only, quirky } from "../support/cli.js";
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
