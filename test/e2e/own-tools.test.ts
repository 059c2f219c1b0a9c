// The keys with which users test tools of their own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { converse, lint } from "../../src/index.js";
import { faultLines, folderWith, reportFrom, SAMPLE } from "../support/cli.js";

const DONE = { say: "Twelve orders." };
const BYTES = Buffer.from([0, 255, 0xc3, 0x28, 13, 10]);
const node = (code) => [process.execPath, "-e", code];

async function play(scenarios, flags = [], files = {}) {
  const written = Object.entries(scenarios).map(([name, steps]) => [`acp/${name}.json`, { steps }]);
  const cwd = folderWith({ ...Object.fromEntries(written), ...files });
  const words = ["--scenario", "acp", "--only", "ours", "--trace-dir", "traces", ...flags, "--", ...SAMPLE, "--model"];
  const run = await reportFrom(words, { cwd });
  expect(JSON.parse(JSON.stringify(await lint([join(cwd, "traces")])))).toEqual(run.report);
  return { ...run, cwd };
}

test.concurrent.for(["1", "2"])("a file sets up, and its patterns hold, in v%s", async (version) => {
  const seed = `const fs = require("fs");
    if (!fs.readFileSync("a.bin").equals(fs.readFileSync("b.bin")) || fs.statSync("a.bin").size !== 6) process.exit(1);
    fs.writeFileSync("orders.txt", "order 12 in " + process.argv[2]);`;
  const steps = [
    { file: "a.bin", from: "../logo.bin" },
    { file: "b.bin", base64: BYTES.toString("base64") },
    { file: "c.bin", from: "{here}/seed.cjs" },
    { run: [process.execPath, "{here}/seed.cjs", "{cwd}; $HOME"] },
    {
      prompt: "How many orders?",
      model: [
        { call: { name: "shell", rawArguments: '{"command": ' } },
        { read: "orders.txt" },
        { write: { path: "sum.txt", content: "12" } },
        DONE,
      ],
      permission: "allow",
      expect: {
        modelSees: [{ matches: "order \\d+ in {cwd}; \\$HOME" }, { not: "Traceback" }],
        text: ["orders", { matches: "(?i)^twelve", not: { matches: "\\d" } }],
        files: { "sum.txt": [{ matches: "^12$" }, { not: "13" }] },
        permissions: [{ toolCall: { kind: "edit", title: { matches: "sum\\.txt" } } }],
        updates: [{ status: { not: "pending" } }],
        within: "1m",
      },
    },
    { request: "_ours/none", expect: { error: { message: { not: "Traceback" } } } },
  ];
  const files = { "logo.bin": BYTES, "acp/seed.cjs": seed };
  const { report, screen } = await play({ orders: steps }, ["--protocol", version], files);
  expect([report.verdict, faultLines(report)], screen).toEqual(["pass", []]);
});

test.concurrent("an unmet pattern, negative, permission or time says what was wanted and seen", async () => {
  const wanted = {
    text: { not: { matches: "T\\w+" } },
    modelSees: { not: "order 12" },
    files: { "none.txt": { not: "a" } },
    permissions: [{ toolCall: { kind: "execute" } }],
    within: "10ms",
  };
  const model = [{ read: "a.txt" }, { write: { path: "b.txt", content: "" }, pauseMs: 20 }, DONE];
  const { report } = await play({
    bad: [
      { file: "a.txt", text: "order 12" },
      { prompt: "Hi", model, expect: wanted },
    ],
  });
  expect(
    Object.fromEntries(report.findings.map(({ subject, message }) => [subject.split(" ").at(-1), message])),
  ).toEqual({
    text: expect.stringContaining('Expected a message that does not match /T\\w+/. Actual: "Twelve orders.".'),
    modelSees: expect.stringContaining(`not to hold "order 12". Actual: it does, in a tool's result.`),
    files: expect.stringContaining('Expected "none.txt" not to hold "a". Actual: there is no such file.'),
    permissions: expect.stringContaining('like {"toolCall":{"kind":"execute"}}. Actual: {"toolCall":{"kind":"edit"}}.'),
    within: expect.stringMatching(/^Expected the turn to end within 10ms. Actual: [\d.]+ m?s/),
  });
});

const NEVER = { prompt: "Hi", model: DONE, expect: { text: "Never said" } };

test.concurrent.for([
  ["fails", [{ run: node("console.error('no table'); process.exit(3)") }, NEVER], /step 1, .*code 3.*"no table"/],
  ["is missing", [{ run: ["no-such-program"] }, NEVER], /run cannot start "no-such-program": it is not on PATH/],
  [
    "fails during a turn",
    [
      {
        ...NEVER,
        model: { ...DONE, hold: "after-first-token" },
        during: { steps: [{ run: node("process.exit(1)") }] },
      },
    ],
    /step 1\.1, .*code 1. It printed nothing/,
  ],
  ["looks for a script in the workspace", [{ run: ["sh", "./fine.json"] }, NEVER], /write "{here}\/fine.json"/],
  ["cannot write", [{ file: "a" }, { file: "a/b" }, NEVER], /step 2, "a\/b" could not be written/],
  [
    "has a pattern that takes years",
    [{ prompt: "Hi", model: { say: `${"a".repeat(60)}!` }, expect: { text: { not: { matches: "^(a+)+$" } } } }],
    /text could not be judged: a regular expression had no answer/,
  ],
])("a file that %s is no pass, and no fault of the agent", async ([, steps, notice]) => {
  const { report } = await play({ fine: [{ prompt: "Hi" }], test: steps });
  expect([report.verdict, faultLines(report), report.notices]).toEqual([
    "inconclusive",
    [],
    [expect.stringMatching(notice)],
  ]);
});

test.concurrent.for([
  ["ends", "child.unref()", [], "pass"],
  ["hangs", "", ["--timeout", "5s"], "inconclusive"],
])("nothing outlives a command that %s", async ([, last, flags, verdict]) => {
  const script = `const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
    require("fs").writeFileSync(__dirname + "/../pid", String(child.pid)); ${last}`;
  const steps = [{ run: [process.execPath, "{here}/start.cjs"] }, { prompt: "Hi" }];
  const { report, cwd } = await play({ test: steps }, flags, { "acp/start.cjs": script });
  expect(report.verdict).toBe(verdict);
  const stat = `/proc/${readFileSync(join(cwd, "pid"), "utf8")}/stat`;
  expect(existsSync(stat) && !readFileSync(stat, "utf8").includes(") Z")).toBe(false);
});

test.concurrent("a script of the API writes bytes, and runs a command with the config's variables", async () => {
  const { result } = await converse({ command: SAMPLE, env: { SHOP: "open" } }, async (driver) => {
    driver.file("a.bin", BYTES);
    return driver.run(node('console.log(process.env.SHOP, require("fs").readFileSync("a.bin", "hex"))'));
  });
  expect(result).toBe(`open ${BYTES.toString("hex")}\n`);
});
