import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, test } from "vitest";
import { cli, folderWith, only, ROOT, reportFrom } from "../support/cli.js";

const PART = only("turn/text", "tool/write", "tool/lookup-corners", "jsonrpc/errors", "session/load", "stop/refusal");
const OWN = `id: own/list
steps:
  - { file: a.txt, text: one }
  - prompt: What is here?
    model: [{ call: { name: list_files, arguments: { path: . } } }, { say: One file. }]
`;
const changed = (...changes) => ["--", process.execPath, join(ROOT, "test/agents/changed.js"), "--model", ...changes];

let cwd;
let flags;
beforeAll(async () => {
  cwd = folderWith({ "own.yaml": OWN });
  flags = ["--snapshot", join(cwd, "snapshot.yaml"), "--scenario", join(cwd, "own.yaml"), ...PART, ...only("own/list")];
  await cli([...flags, "--update-snapshot", ...changed()], { cwd });
});

test.concurrent.for([
  ["no-system-prompt", /\+.*system prompt: none/],
  ["lost-sentence", /\+.*system prompt: 2 sentences/],
  ["lost-entry", /\+.*list_files path <path>.*the model gets a folder/],
  ["lost-tool", /-.*list_files/],
  ["lost-description", /\+.*: "?\(command: string\)"?$/m],
  ["lost-required", /\+.*command\?: string/],
  ["temperature", /\+.*temperature: 2/],
  ["lost-key", /-.*authorization/],
  ["lost-choice", /offers\.options\.mode\.choices/],
  ["lost-diffs", /\+.*completed; shows nothing/],
  ["lost-locations", /\+.*list_files: shown as read “List <path>” with/],
  ["other-title", /\+.*“Working”/],
  ["lost-always", /\+.*asks \(allow_once “Allow” reject_once “Reject”\)/],
  ["lost-usage", /-.*usage_update/],
])("the change %s fails with a diff that shows it", async ([change, line], { expect }) => {
  const { report, exitCode } = await reportFrom([...flags, ...changed(change)], { cwd });
  expect(report.findings.flatMap(({ diff = [] }) => diff).join("\n")).toMatch(line);
  expect(exitCode).toBe(1);
});

test("other ids, chunks, version, folder, time and time zone give the same file", async ({ expect }) => {
  const temporary = join(folderWith(), "a much longer name, with spaces", "ünd more");
  mkdirSync(temporary, { recursive: true });
  const file = join(temporary, "snapshot.yaml");
  const env = { TMPDIR: temporary, TZ: "Pacific/Kiritimati", USER: "someone-else" };
  const agent = changed("other-ids", "other-chunks", "other-version", "clock");
  await cli([...flags, "--snapshot", file, "--update-snapshot", ...agent], { cwd: temporary, env });
  expect(readFileSync(file, "utf8")).toBe(readFileSync(join(cwd, "snapshot.yaml"), "utf8"));
});

test("what a lookup finds in a folder that scenarios may share is no fact", async ({ expect }) => {
  const file = join(folderWith(), "snapshot.yaml");
  await cli([...only("tool/lookups"), "--snapshot", file, "--update-snapshot", ...changed()]);
  expect(readFileSync(file, "utf8")).toMatch(/\n {2}list_files:\n {4}- shown as [^\n]*\n\n/);
});

test("a list that lacks a session is said to, and is given no order", async ({ expect }) => {
  const file = join(folderWith(), "snapshot.yaml");
  await cli([...only("session/order"), "--snapshot", file, "--update-snapshot", ...changed("lost-session")]);
  expect(readFileSync(file, "utf8")).toContain("session/order:\n    - session/list: lacks a session\n");
});
