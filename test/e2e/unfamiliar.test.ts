import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, faultLines, folderWith, only, outcomeOf, reportFrom, unfamiliar } from "../support/cli.js";

const check = (flags, habits, options) =>
  reportFrom(["--scripted-model", ...flags, "--", ...unfamiliar(...habits)], options);
const withConfig = (config) => ({ cwd: folderWith({ "acp-check.config.json": config }) });
const passed = (report, ...ids) => ids.filter((id) => outcomeOf(report, id) === "passed");

test.concurrent.for([[[]], [only("cancel")], [only("session/new", "tool", "jsonrpc")], [["--explore", "5s"]]])(
  "an agent that goes past the scripted model is sent one prompt, with %j",
  async ([flags]) => {
    const PROMPT_LOG = join(folderWith(), "log");
    const { exitCode } = await check(flags, ["own-url"], { env: { PROMPT_LOG } });
    expect([exitCode, readFileSync(PROMPT_LOG, "utf8")]).toEqual([3, "ours\n"]);
  },
);

test.concurrent("no prompt is sent while another provider is chosen", async () => {
  const PROMPT_LOG = join(folderWith(), "log");
  await check(only("desktop/during-turn", "config/options"), [], { env: { PROMPT_LOG } });
  expect(readFileSync(PROMPT_LOG, "utf8")).toMatch(/^(ours\n){2,}$/);
});

test.concurrent("a forced title and a recap that quotes the prompt are no part of the turn", async () => {
  const { report } = await check(
    only("turn/several", "tool/allow", "cancel/before-first-update", "desktop/attachment"),
    ["titles", "recaps"],
  );
  const rules = ["turn/text-intact", "cancel/no-new-work", "desktop/command-runs", "model/history"];
  expect([
    passed(report, ...rules),
    faultLines(report).filter((line) => /turn\/text|cancel|model\//.test(line)),
  ]).toEqual([rules, []]);
});

test.concurrent("a command in a sandbox where nothing can be written is seen to run, and to stop", async () => {
  const { report } = await check(only("tool/allow", "cancel/tool"), ["read-only"]);
  const rules = ["desktop/command-runs", "desktop/command-output", "session/cwd", "cancel/tool-process-stopped"];
  expect(passed(report, ...rules)).toEqual(rules);
});

test.concurrent("a turn that hangs after one request does not cut short the wait after another", async () => {
  const flags = [...only("turn/text", "session/concurrent", "desktop/during-turn"), "--timeout", "8s", "--jobs", "1"];
  const { report } = await check(flags, ["drops-turns"]);
  expect(faultLines(report)).toEqual(
    expect.arrayContaining(["error session/isolation turn-ended", "error desktop/during-turn session/load"]),
  );
});

test.concurrent("a second session that was too slow to open beside a turn is tried again", async () => {
  const { report } = await check(
    [...only("session/concurrent"), "--timeout", "6s"],
    ["drops-turns", "slow-second-session"],
  );
  expect(faultLines(report)).toContain("error session/isolation turn-ended");
});

test.concurrent("an agent whose sessions are all slow to open is given the time to show that it drops a turn", async () => {
  const { report } = await check([...only("session/concurrent"), "--timeout", "8s"], ["drops-turns", "slow-sessions"]);
  expect(faultLines(report)).toContain("error session/isolation turn-ended");
});

test.concurrent("a file that the agent writes at its project's root, in place of the workspace, is removed", async () => {
  const root = folderWith({ "inner/.keep": "" });
  const { report } = await check(only("tool/files"), ["writes-at-root"], { cwd: join(root, "inner") });
  expect([report.scenarios[0].status, readdirSync(root)]).toEqual(["ran", ["inner"]]);
});

test.concurrent.for(["only-writes", "only-edits"])("an agent that %s gets the permission scenarios", async (habit) => {
  const scenarios = only("tool/allow", "tool/reject", "tool/error", "cancel/permission");
  const { report } = await check(scenarios, [habit]);
  const rules = ["permission/asked", "permission/honoured", "permission/waits", "cancel/stop-reason"];
  expect(report.scenarios.map(({ status }) => status)).toEqual(["ran", "ran", "ran", "ran"]);
  expect([passed(report, ...rules), faultLines(report)]).toEqual([rules, []]);
  const careless = await check(only("tool/reject"), [habit, "ignores-no"]);
  expect(faultLines(careless.report)).toEqual(["error permission/honoured rejected"]);
});

test.concurrent("with no shell, a write by a relative path shows which folder the agent works in", async () => {
  const cwd = folderWith();
  const right = await check(only("tool/files"), ["only-writes"], { cwd });
  const wrong = await check(only("tool/files"), ["only-writes", "own-folder"], { cwd });
  expect(outcomeOf(right.report, "session/cwd")).toBe("passed");
  expect([faultLines(wrong.report), readdirSync(cwd)]).toEqual([["error session/cwd file"], []]);
});

test.concurrent("--mode points to --set for a value of an option", async () =>
  expect((await cli(["--mode", "on", ...unfamiliar()])).stderr).toContain("use --set approvals=on."));

test.concurrent("a tool that was not found is named by the line that the note gives", async () => {
  const { screen } = await check(only("tool/allow"), ["odd-tools"]);
  const [line] = /"modelTools": \{ "shell": \{.*?\}/.exec(screen);
  expect(screen).toContain("Its tools are: do_it.");
  const named = (name) =>
    check(only("tool/allow"), ["odd-tools"], withConfig(`{ ${line.replace("<its shell tool>", name)} } }`));
  expect(outcomeOf((await named("do_it")).report, "desktop/command-runs")).toBe("passed");
  expect((await named("doit")).report).toMatchObject({
    verdict: "inconclusive",
    notices: [
      expect.stringContaining("nothing that needs that tool was checked. Did you mean `do_it`? It offers do_it."),
    ],
  });
});

test.concurrent("--set chooses an option in each session, over the config's, and is in the rerun line", async () => {
  const { report } = await check(
    [...only("tool/reject", "handshake/early-request"), "--set", "approvals=on"],
    ["asks-by-option"],
    withConfig({ set: { approvals: "off" } }),
  );
  expect(outcomeOf(report, "permission/honoured")).toBe("passed");
  expect(report.findings[0].rerun).toContain(" --set approvals=on -- ");
});

test.concurrent.for([
  ["aprovals=on", 'no config option "aprovals". Did you mean `approvals`? It offers provider, mode, approvals.'],
  ["approvals=maybe", 'has no value "maybe". It offers off, on.'],
  ["approvals", "It must have the form option=value."],
])("--set %s is bad usage", async ([pair, message]) =>
  expect(await cli(["--set", pair, ...unfamiliar()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  }),
);
