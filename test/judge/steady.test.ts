import { expect, test } from "vitest";
import { Steadier } from "../../src/judge/facts/steady.js";
import { FieldPaths } from "../../src/support/field-paths.js";

const at = (folder, sessionId) =>
  new Steadier({
    connections: [
      { workspace: `${folder}/my wørkspace`, home: `${folder}/home`, sessions: new Map([[sessionId, {}]]) },
    ],
    turns: [],
  });
const [LAPTOP, RUNNER] = ["/Users/a b/T/acp-check-qwErty", "/tmp/acp-check-1x2y3z"];
const [laptop, runner] = [at(LAPTOP, "happy-otter"), at(RUNNER, "0b9f-77")];

test.for([
  ["a session's id", "No session happy-otter", "No session 0b9f-77", "No session <n>"],
  ["a file", `Read ${LAPTOP}/my wørkspace/a.txt`, `Read ${RUNNER}/my wørkspace/a.txt`, "Read <path>"],
  ["one from the root", `${LAPTOP.slice(1)}/my wørkspace/a`, `${RUNNER.slice(1)}/my wørkspace/a`, "<path>"],
  ["an abridged one", "(/Users/.../my wørkspace/a)", "(/tmp/acp-check-1x2y3z/my wørkspace/a)", "(<path>)"],
  ["a URI", encodeURI(`file://${LAPTOP}/my wørkspace/a`), encodeURI(`file://${RUNNER}/my wørkspace/a`), "<path>"],
  ["a file in HOME", `See ${LAPTOP}/home/plans/red-fox.md`, `See ${RUNNER}/home/plans/odd-owl.md`, "See <path>"],
  ["a program", "ran /opt/homebrew/bin/node", "ran /usr/bin/node", "ran <path>"],
  ["a port", "at http://127.0.0.1:4001/v1", "at http://localhost:58/v1", "at <url>"],
  ["a duration", "took 980 ms", "took 1.2 seconds", "took <n>"],
  ["a date", "on Fri, 1 Jan 2027 23:59:00 GMT", "on Sat, 2 Jan 2027 00:00:01 GMT", "on <n>"],
  ["hex", "chunk 123456", "chunk abcdef", "chunk <n>"],
  ["a process", "pid 7, exit code 43", "pid 40210, exit code 43", "pid <n>, exit code 43"],
  ["a mark", "acp-check-canary-0123abcd!", "acp_check_canary_ffffeeee!", "<mark>!"],
])("%s reads the same on two machines", ([, first, second, steady]) => {
  for (const kind of ["gist", "whole"])
    expect([laptop[kind](first), runner[kind](second)]).toEqual([`“${steady}”`, `“${steady}”`]);
});

test("a command is known wherever its title cuts it", () => {
  const command = `/usr/bin/node '${LAPTOP}/my wørkspace/job.cjs' quick`;
  const titles = [command, `${command.slice(0, 20)}…`, `${command.slice(0, 40)}...`].map((text) => `Run ${text}`);
  expect(new Set(titles.map((title) => laptop.gist(title, [[command, "<command>"]])))).toEqual(
    new Set(["“Run <command>”"]),
  );
});

test("a small count stays in what the user's own scenario shows, and a count of tokens does not", () => {
  expect(laptop.whole("12 orders, Input 939")).toBe("“12 orders, Input <n>”");
});

test("a field is told once, by the type of its item, and data has no fields", () => {
  const fields = new FieldPaths(new Set(["rawInput"]));
  const call = (content) => ({ rawInput: { "/some/path": 1 }, locations: [{ path: "a" }], content });
  expect(fields.add(call([{ type: "diff", oldText: null }]))).toEqual([
    "rawInput",
    "locations.path",
    "content/diff.type",
  ]);
  expect(fields.add(call([{ type: "diff", oldText: "" }]))).toEqual(["content/diff.oldText"]);
});

test("the end of a long output reads the same wherever its first line is cut", () => {
  const output = Array.from({ length: 90 }, (_, index) => `Line ${index + 100} of a long report.\n`).join("");
  const gists = Array.from({ length: 28 }, (_, cut) => laptop.gist(`Output:\n${output.slice(cut)}`));
  expect([...new Set(gists)]).toEqual([expect.stringMatching(/^“Output: Line <n> of/)]);
});

test("a file whose name is also in the workspace's path reads as it does anywhere", () => {
  const words = (folder) =>
    at(folder, "id").gist(`<error>${folder}/my wørkspace/folder is none`, [["folder", "<file>"]]);
  expect([words("/var/folders/T/acp-check-1x"), words(RUNNER)]).toEqual(Array(2).fill("“<error><path> is none”"));
});
