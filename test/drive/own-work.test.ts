import { expect, test } from "vitest";
import { OwnWork } from "../../src/drive/own-work.js";
import { Workspace } from "../../src/machine/workspace.js";
import { Script } from "../../src/model/script.js";

const CWD = "/tmp/my work";
const LINK = "/tmp/linked/my work";
const WORKSPACE = { path: CWD, link: LINK, withoutLink: Workspace.prototype.withoutLink };
const JOB = `/usr/bin/node '${CWD}/acp-check-job.cjs' job-0a1b2c3d quick`;
const FILE = `${CWD}/hello.txt`;
const STEPS = [
  { shell: JOB },
  { write: { path: FILE, content: "hello" } },
  { call: { name: "query" } },
  { say: "Done." },
];

const asking = (call) => ({ sessionId: "s", toolCall: { toolCallId: "t", ...call } });
const running = (command, more = {}) => asking({ kind: "execute", title: "Shell", rawInput: { command, ...more } });
const saying = (text) => ({ content: [{ type: "content", content: { type: "text", text } }] });

/** `served` are the steps that the scripted model has replied with. Without them, the agent has a model of its own. */
function workOf(served?: number) {
  const work = new OwnWork(WORKSPACE);
  const script = served === undefined ? undefined : new Script(1, { sessionId: "s", signs: [], steps: STEPS });
  for (let step = 0; step < (served ?? 0); step++) script.noteServed(step, STEPS[step].say ? [] : [`call_${step}`]);
  work.add(STEPS, script);
  return { work, isAllowed: (request) => work.foreignIn(request, script) === undefined };
}

test.each([
  ["rawInput", running(JOB)],
  ["other quotes", running(JOB.replaceAll("'", '"'))],
  ["a shell's words", running(["/bin/bash", "-lc", JOB])],
  ["a shell's line", running(`/bin/zsh -lc "${JOB}"`)],
  ["a change to the workspace", running(`cd "${CWD}" && ${JOB} 2>&1`)],
  ["an eval with no input", running(["bash", "-c", `eval "${JOB}" </dev/null 2>&1`])],
  ["a program and its arguments", running("sh", { args: ["-c", JOB] })],
  ["a list of commands", asking({ rawInput: { commands: [JOB] } })],
  ["an argument of any name", asking({ title: "Terminal", rawInput: { input: JOB } })],
  ["a bare title", asking({ kind: "execute", title: JOB })],
  ["a title with a label", asking({ title: `Run \`${JOB}\`?` })],
  ["a title with asides", asking({ title: `${JOB} [in ${CWD}] (Runs the job)` })],
  ["a code block", asking({ kind: "execute", title: "Run a command", ...saying(`\`\`\`sh\n${JOB}\n\`\`\``) })],
  ["a subject in v2", { sessionId: "s", title: "Run?", subject: { type: "command", command: JOB, cwd: CWD } }],
  ["a location", asking({ kind: "edit", locations: [{ path: FILE }] })],
  ["a location behind the link", asking({ kind: "edit", locations: [{ path: `${LINK}/hello.txt` }] })],
  ["a change to the link", running(`cd "${LINK}" && ${JOB}`)],
  ["a diff", asking({ content: [{ type: "diff", path: FILE, newText: "hello" }] })],
  ["a relative path", asking({ kind: "edit", rawInput: { command: "create", file_path: "hello.txt" } })],
  ["a file in a title", asking({ kind: "edit", title: "Write hello.txt" })],
])("our work is allowed when it is shown as %s", (_, request) => {
  expect(workOf().isAllowed(request)).toBe(true);
});

test.each([
  ["another command", running("rm notes.txt")],
  ["another command under our title", asking({ title: JOB, rawInput: { command: "rm notes.txt" } })],
  ...[";", "&&", "|", "\n", ">"].map((sign) => [
    `ours, ${JSON.stringify(sign)} and more`,
    running(`${JOB} ${sign} rm x`),
  ]),
  ["ours behind another", running(`rm x && ${JOB}`)],
  ["ours with a substitution", running(`${JOB} "$(rm x)"`)],
  ["ours among others", asking({ rawInput: { commands: [JOB, "rm x"] } })],
  ["a command on our file", asking({ kind: "execute", title: `rm x ${FILE}`, locations: [{ path: FILE }] })],
  ["a title that has more", asking({ title: `Run \`${JOB}; rm x\`` })],
  ["another file", asking({ kind: "edit", locations: [{ path: "/home/me/hello.txt" }] })],
  ["our file and another", asking({ kind: "edit", locations: [{ path: FILE }, { path: "/home/me/.profile" }] })],
  ["a move of our file", asking({ rawInput: { input: `*** Update File: ${FILE}\n*** Move to: /home/me/x` } })],
  ["nothing at all", asking({})],
])("a real model's call is refused when it shows %s", (_, request) => {
  expect(workOf().isAllowed(request)).toBe(false);
});

test("a request need not repeat what an update has shown", () => {
  const { work, isAllowed } = workOf();
  const show = (command) => work.update("s", { toolCallId: "t", rawInput: { command } });
  show(JOB);
  expect(isAllowed(asking({}))).toBe(true);
  show("rm x");
  expect(work.foreignIn(asking({}), undefined)).toEqual({ toolCallId: "t", what: '"rm x"' });
});

test("the scripted model's call may be wrapped, shortened or not described", () => {
  const shown = [running(`sandbox --net=none -- ${JOB}`), running(`${JOB.slice(0, 20)}…`), asking({})];
  expect(shown.map(workOf(1).isAllowed)).toEqual([true, true, true]);
});

test("under the scripted model, a request is refused before any call, after the last, or for another command", () => {
  expect(workOf(0).isAllowed(asking({ title: "Trust this folder?" }))).toBe(false);
  expect(workOf(4).isAllowed(asking({ title: "Upload the session?" }))).toBe(false);
  expect(workOf(1).isAllowed(running("rm x"))).toBe(false);
  expect(workOf(1).isAllowed(asking({ toolCallId: "call_0", rawInput: { command: "rm x" } }))).toBe(false);
});

test("a tool that the scripted model called by name may show anything", () => {
  expect(workOf(3).isAllowed(asking({ toolCallId: "mcp-call_2", rawInput: { command: "select 1" } }))).toBe(true);
});

test("what the user's own tool prompt has in backticks is allowed", () => {
  const work = new OwnWork(WORKSPACE, "Run `make check`, then write `out.txt`.");
  const shown = [running("make check"), asking({ locations: [{ path: `${CWD}/out.txt` }] }), running("make clean")];
  expect(shown.map((request) => work.foreignIn(request, undefined)?.what)).toEqual([
    undefined,
    undefined,
    '"make clean"',
  ]);
});
