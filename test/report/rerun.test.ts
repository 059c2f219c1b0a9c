import { Chalk } from "chalk";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { renderFindings } from "../../src/report/terminal-findings.js";
import { inert, shellLine } from "../../src/support/text.js";
import { REDACTED } from "../../src/trace/events.js";
import * as t from "../support/traces.js";

const { OPEN, HELD, prompt, chunk, cancel, stop, modelEnds } = t;
const judge = (steps, more = {}) =>
  t.judge([OPEN, steps, t.END], { ...t.SCENARIO, rerun: ["acp-check", "agent"], ...more });
const needsOf = ({ findings }, id) => findings.find(({ rule }) => rule === id).rerunNeeds;
const UNHELD = [prompt(), chunk(), cancel(), stop("cancelled"), chunk()];

test.skipIf(process.platform === "win32")("a shell reads every word back from the line as it is printed", async () => {
  const words = ["a\nb", "ends\n", "it's\\n\t1", "\u001b[0m", "\u202e7", "##[error]", "::x", "$HOME `id`\n", "é\r"];
  const line = inert(shellLine([process.execPath, "-p", "JSON.stringify(process.argv.slice(1))", "--", ...words]));
  expect(JSON.parse((await execa("bash", ["-c", line])).stdout)).toEqual(words);
  expect((await execa("sh", ["-c", inert(shellLine(["printf", "%s", words[2]]))])).stdout).toBe(words[2]);
});

test("a line break that Windows cannot quote is pointed out", () => {
  const report = judge([prompt(), stop()], { system: "windows", rerun: ["agent", "a\nb"] });
  expect(needsOf(report, "turn/empty")).toContain("line break");
});

describe("a Rerun line says that it is a race", () => {
  const held = (answer) => [HELD, chunk(), cancel(), modelEnds(true), stop(answer)];

  test("where nothing held the turn for its cancel", () =>
    expect(needsOf(judge(UNHELD), "cancel/late-update")).toContain("race"));

  test("where only some trials showed it", () =>
    expect(needsOf(judge([held("end_turn"), held("cancelled")]), "cancel/stop-reason")).toContain("race"));

  test("but not where every held trial did", () =>
    expect(needsOf(judge([held("end_turn"), held("end_turn")]), "cancel/stop-reason")).toBeUndefined());

  test("nor of a fault that only came after such a turn", () =>
    expect(needsOf(judge([UNHELD.slice(0, -1), t.raw("Hello")]), "transport/stdout-json")).toBeUndefined());
});

test("no hint is lost, to another hint or to shortening", () => {
  const report = judge([UNHELD, prompt(), stop()], { rerun: ["agent", REDACTED] });
  expect(needsOf(report, "cancel/late-update")).toMatch(/race.*Put your secret back/);
  const screen = renderFindings(report, new Chalk({ level: 0 }), "errors-brief").join("\n");
  expect(screen).toMatch(/^warning/m);
  expect(screen.match(/Put your secret back/g)).toHaveLength(screen.match(/Rerun/g).length);
});
