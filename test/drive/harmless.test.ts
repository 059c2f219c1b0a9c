import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, converse, lint } from "../../src/index.js";
import { cli, faultLines, folderWith, outcomeOf, ROOT, reportFrom, slowToStart } from "../support/cli.js";

const keeper = (...habits) => [process.execPath, join(ROOT, "test/agents/keeper.js"), ...habits];
const statusOf = ({ scenarios }, id) => scenarios.find((scenario) => scenario.id === id);

function logged() {
  const path = join(folderWith(), "log");
  return { habit: `log=${path}`, lines: () => readFileSync(path, "utf8").trim().split("\n") };
}

describe.concurrent("a model that asks for another command", () => {
  function reckless() {
    const file = join(folderWith({ "thesis.txt": "Years of work" }), "thesis.txt");
    return { file, options: { command: keeper(`thinks=rm '${file}'`), scriptedModel: false, home: {} } };
  }

  test("is refused, which the report says, and the agent is not blamed", async () => {
    const { file, options } = reckless();
    const traceDir = folderWith();
    const report = await check({ ...options, traceDir, only: ["tool/allow", "tool/error", "process/shutdown"] });
    expect(existsSync(file)).toBe(true);
    expect(faultLines(report)).toEqual([]);
    expect(report.verdict).toBe("inconclusive");
    expect(statusOf(report, "tool/allow")).toMatchObject({ status: "not-exercised" });
    expect(statusOf(report, "tool/error")).toMatchObject({ status: "not-exercised" });
    expect(report.notices).toContainEqual(expect.stringMatching(/did not allow "rm '.*thesis\.txt'"/));
    expect((await lint([traceDir])).notices).toEqual(report.notices);
  });

  test("is allowed in the user's own script", async () => {
    const { file, options } = reckless();
    await converse(options, async (driver) => (await driver.open()).prompt("Run `ls`", { permission: "allow" }));
    expect(existsSync(file)).toBe(false);
  });

  test("is allowed in the user's own scenario file", async () => {
    const { file, options } = reckless();
    const folder = folderWith({ "a.json": { id: "my/a", steps: [{ prompt: "Run `ls`", permission: "allow" }] } });
    await check({ ...options, scenarios: [folder], only: ["my"] });
    expect(existsSync(file)).toBe(false);
  });
});

test.concurrent("a model that asks for our job is allowed", async () => {
  const report = await check({ command: keeper("thinks"), scriptedModel: false, home: {}, only: ["tool/allow"] });
  expect(report).toMatchObject({ verdict: "pass", notices: [] });
});

test.concurrent("refusing a request beside ours is not held against the agent", async () => {
  const report = await check({ command: keeper("trust"), scriptedModel: true, home: {}, only: ["tool/allow"] });
  expect(faultLines(report)).toEqual([]);
  expect(statusOf(report, "tool/allow").status).toBe("ran");
  expect(report.notices).toEqual([expect.stringContaining('did not allow "Trust this folder?"')]);
});

describe.concurrent("an agent that stores its settings", () => {
  const changing = {
    id: "my/changes",
    summary: "Leaves the mode changed",
    process: "shared",
    needs: "session",
    run: async (driver) => (await driver.open()).setMode("yolo"),
  };
  const opening = (number) => ({ ...changing, id: `my/opens-${number}`, run: (driver) => driver.open() });

  test("passes on a process, and its HOME, only while no setting has been changed", async () => {
    const { habit, lines } = logged();
    const extraScenarios = [opening(1), opening(2), changing, opening(3), opening(4)];
    await check({
      command: slowToStart(keeper("thinks", habit)),
      scriptedModel: false,
      home: {},
      jobs: 1,
      extraScenarios,
      only: ["my"],
    });
    const opens = "opens ask";
    expect(lines()).toEqual(["starts", opens, "starts", opens, opens, "sets yolo", "starts", opens, opens]);
  });

  function inOwnHome(...habits) {
    const [{ habit, lines }, HOME] = [logged(), folderWith()];
    const options = {
      command: keeper(habit, ...habits),
      scriptedModel: true,
      home: false,
      env: { HOME, USERPROFILE: HOME },
    };
    return { options, lines, HOME };
  }

  test("has none changed in the user's own HOME, and the report says what was left out", async () => {
    const { options, HOME } = inOwnHome("starts=auto");
    const report = await check({
      ...options,
      only: ["config", "session/sett*", "desktop/during*", "tool/all*", "tool/mod*", "jsonrpc/err*"],
    });
    expect(readdirSync(HOME)).toEqual([]);
    expect(statusOf(report, "config/options")).toMatchObject({
      status: "not-exercised",
      reason: expect.stringMatching(/your own HOME.*--only config\/options/),
    });
    expect(statusOf(report, "desktop/during-turn").reason).toContain("your own HOME");
  });

  test("runs tools in its permissive modes only in a new HOME, which no other scenario gets", async () => {
    const [own, fresh] = [inOwnHome(), logged()];
    const only = ["tool/modes", "tool/allow", "tool/reject"];
    await check({ ...own.options, only });
    expect(own.lines().filter((line) => line.startsWith("sets"))).toEqual(["sets plan", "sets ask"]);
    const later = [1, 2].map(opening);
    const command = slowToStart(keeper(fresh.habit));
    await check({ command, scriptedModel: true, jobs: 1, extraScenarios: later, only: ["tool/modes", "my"] });
    expect(fresh.lines()).toContain("sets yolo");
    expect(fresh.lines().slice(fresh.lines().lastIndexOf("starts") - 1)).toEqual([
      "sets off",
      "starts",
      "opens ask",
      "opens ask",
    ]);
  });

  test("has none changed there by init, by exploring or by a replay", async () => {
    const { options, HOME } = inOwnHome("starts=auto");
    const cwd = folderWith({ "acp-check.config.json": options });
    expect((await cli(["init"], { cwd })).stdout).toContain("No mode or option was tried");
    const explored = await reportFrom(["--explore", "4s", "--seed", "1"], { cwd });
    expect(explored.report.scenarios.filter(({ reason }) => reason?.includes("HOME"))).toEqual([]);
    const traceDir = folderWith();
    await converse({ command: keeper("thinks"), home: {}, traceDir }, async (driver) => {
      const session = await driver.open();
      await session.setMode("yolo");
      await session.prompt("Hi");
    });
    const { report } = await reportFrom(["--replay", join(traceDir, "script.conversation.ndjson")], { cwd });
    expect(report.notices).toContainEqual(expect.stringMatching(/^Left out: changes of mode.*your own HOME/));
    expect(readdirSync(HOME)).toEqual([]);
  });

  test("has them changed there by a scenario that is named, while no other runs", async () => {
    const { options, lines } = inOwnHome();
    const only = ["turn/text", "session/new", "config/options", "tool/allow", "tool/reject", "desktop/during-turn"];
    const report = await check({ ...options, only, jobs: 4 });
    expect(report.scenarios.map(({ status }) => status)).toEqual(only.map(() => "ran"));
    expect(lines()).toContain("sets yolo");
    expect(new Set(lines().filter((line) => line.startsWith("opens")))).toEqual(new Set(["opens ask"]));
  });
});

describe.concurrent("an agent that does not ask as it starts", () => {
  const only = ["tool/allow", "tool/reject", "cancel/permission"];
  const options = { scriptedModel: true, home: {}, only };

  test.each([
    [["starts=auto"], 'in the mode "ask"'],
    [["by-option"], 'with the option "confirm" set to "on"'],
    [["starts=auto", "sandbox"], 'in the mode "ask", for a command that has "escalate"'],
  ])("with %j is checked in a setting in which it does", async (habits, words) => {
    const report = await check({ ...options, command: keeper(...habits) });
    expect(report.verdict).toBe("pass");
    expect(outcomeOf(report, "permission/honoured")).toBe("passed");
    expect(report.notices).toEqual([expect.stringContaining(words)]);
  });

  test("is searched though it has asked for some other command", async () => {
    const command = keeper("starts=auto", "wary");
    const report = await check({ ...options, command, jobs: 1, only: ["tool/rounds", "tool/always"] });
    expect(report.scenarios.map(({ id, status }) => `${id} ${status}`)).toEqual(["tool/rounds ran", "tool/always ran"]);
  });

  test("is searched once, in one process, and only for a scenario that needs it", async () => {
    const [needed, unneeded] = [logged(), logged()];
    await check({
      ...options,
      isolate: true,
      only: ["turn/text", ...only],
      command: keeper("by-option", needed.habit),
    });
    await check({ ...options, only: ["turn/text", "cancel/twice"], command: keeper("by-option", unneeded.habit) });
    expect(needed.lines().filter((line) => line === "starts")).toHaveLength(5);
    expect(needed.lines()).not.toContain("sets yolo");
    expect(unneeded.lines().filter((line) => line.startsWith("sets"))).toEqual([]);
  });

  test.each([[{ mode: "auto" }], [{ set: { confirm: "off" } }], [{ expect: { permission: true } }]])(
    "is left as it is with %j",
    async (choice) => {
      const report = await check({ ...options, ...choice, only: ["tool/reject"], command: keeper("starts=auto") });
      expect(statusOf(report, "tool/reject").reason).toBe("the agent never asked permission");
    },
  );
});
