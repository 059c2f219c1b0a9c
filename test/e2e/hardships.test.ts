import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "vitest";
import { cli, folderWith, only, ROOT, reportFrom } from "../support/cli.js";

const changed = (...changes) => ["--", process.execPath, join(ROOT, "test/agents/changed.js"), "--model", ...changes];

async function snapshotOf(id, ...changes) {
  const file = join(folderWith(), "snapshot.yaml");
  const flags = ["--snapshot", file, ...only(id)];
  const { report, exitCode } = await reportFrom([...flags, "--update-snapshot", ...changed(...changes)]);
  return { flags, report, exitCode, text: readFileSync(file, "utf8") };
}

test.concurrent.for([
  ["private-files", "process/stored", /\+.*stores the prompt: .* mode 600, in a folder with mode 700/],
  ["stores-key", "process/stored", /\+.*stores the key: under ~\/token with mode 644/],
  ["quits-without-key", "process/no-key", /\+.*with no key: initialize did not succeed/],
  ["other-exit", "process/desertions", /\+.*on SIGTERM: exited with code 7/],
  ["endless-retries", "stop/outage", /\+.*keeps asking/],
  ["no-backoff", "stop/untold", /\+.*told nothing: asks again at once/],
  ["mcp-locations", "mcp/odd-tools", /\+.*_path .* at <path>/],
  ["lost-folder-error", "tool/odd-arguments", /\+.*reading a folder; .*the model gets “Done.”/],
  ["refuses-blank", "turn/hardships", /\+.*a turn that is blank: does not pass it to its model/],
  ["lost-list", "session/hardships", /\+.*closed in mid-turn: its turn ends; is not listed/],
  ["thin-summary", "session/summaries", /\+.*its request for a summary: holds a prompt, its result, an answer/],
  ["no-wait", "stop/hardships", /\+.*told to wait: does not wait/],
])("the change %s shows in %s, and no rule blames it", async ([change, id, line], { expect }) => {
  const { flags } = await snapshotOf(id);
  const { report, exitCode } = await reportFrom([...flags, ...changed(change)]);
  expect(report.findings.map(({ rule }) => rule)).toEqual(["snapshot/changed"]);
  expect(report.findings[0].diff.join("\n")).toMatch(line);
  expect(exitCode).toBe(1);
});

test.concurrent("an agent that exits for lack of a key can accept that, and passes", async ({ expect }) => {
  const { report, exitCode } = await snapshotOf("process/no-key", "quits-without-key");
  expect([exitCode, report.findings, report.notices]).toEqual([0, [], []]);
});

test.concurrent("a late exit in a hardship does not hide that fault from the scenarios after it", async ({
  expect,
}) => {
  const file = join(folderWith(), "snapshot.yaml");
  const flags = ["--snapshot", file, "--update-snapshot", "--jobs", "1", ...only("process/stored", "session/quit")];
  const { report } = await reportFrom([...flags, "--trace-dir", dirname(file), ...changed("stays")]);
  const traces = readdirSync(dirname(file)).filter((name) => name !== "snapshot.yaml");
  const events = traces.map((name) => readFileSync(join(dirname(file), name), "utf8")).join("");
  expect(events.match(/"event":"timeout".*/g).filter((event) => event.includes("shortened"))).toEqual([]);
  expect(report.findings.map(({ rule }) => rule)).toEqual(["process/exits-on-eof"]);
  expect(readFileSync(file, "utf8")).toContain("process/exits-on-eof: [stdin]");
});

test.concurrent("what comes of odd commands and answers is told", async ({ expect }) => {
  const [commands, answers] = await Promise.all(
    ["tool/hardships", "tool/permission-hardships"].map((id) => snapshotOf(id)),
  );
  expect(commands.text).toMatch(/a command's child: .*\n.*killed by a signal; .*\n.*with its folder gone; .*failed/);
  expect(answers.text).toMatch(/as cancelled; .*; cancelled; .*did not run/);
  expect(answers.text).toMatch(/cancelled, and allowed afterwards: (ends without|waits for) the answer\n/);
  expect(answers.text).toMatch(/allowed and cancelled at once: is ended\n.*two-commands: ends cancelled/);
});

test.concurrent("an odd server and a damaged file do not upset the sample agent", async ({ expect }) => {
  const [server, sessions] = await Promise.all(["mcp/odd-tools", "session/hardships"].map((id) => snapshotOf(id)));
  expect(server.text).toMatch(/_onlydata .*shows “\{"found":.*_mute .*shows “No result.”.*its ping: gets a result/s);
  expect(sessions.text).toMatch(/with a damaged file: another session is listed\n.*damaged file: error -32603/);
  expect(sessions.text).toMatch(/a turn that cannot be stored: .*EISDIR/);
});

test.concurrent("a hardship passes no run that has no snapshot", async ({ expect }) => {
  const { stdout, exitCode } = await cli([...only("process/no-key"), ...changed()]);
  expect(stdout).toContain("only a snapshot can judge it");
  expect(exitCode).toBe(3);
});
