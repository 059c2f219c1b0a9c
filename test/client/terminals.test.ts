import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ACPX } from "../../src/client/profiles/acpx.js";
import { ZED } from "../../src/client/profiles/zed.js";
import { Terminals } from "../../src/client/services/terminals.js";
import { check, converse } from "../../src/index.js";
import { LIMITS } from "../../src/support/limits.js";
import { comesTrue } from "../../src/support/wait.js";
import { faultLines, folderWith, isAlive, ROOT, SAMPLE } from "../support/cli.js";

function opened({ terminal }) {
  const terminals = new Terminals(terminal, { PATH: process.env.PATH });
  onTestFinished(() => terminals.close());
  return terminals;
}

async function outputOf(client, script, more = {}) {
  const terminals = opened(client);
  const named = await terminals.create({ command: process.execPath, args: ["-e", script], ...more }, folderWith());
  await terminals.waitForExit(named);
  return terminals.output(named);
}

describe.skipIf(process.platform === "win32")("a terminal", () => {
  test.each([ZED, ACPX])("of $title cuts its output between characters", async (client) => {
    const { output, truncated } = await outputOf(client, 'process.stdout.write("é".repeat(50))', {
      outputByteLimit: 7,
    });
    expect([output.trim(), truncated]).toEqual(["ééé", true]);
  });

  test.each([ZED, ACPX])("of $title keeps no more than our limit", async (client) => {
    const { output, truncated } = await outputOf(client, 'console.log("x\\n".repeat(5e6))', { outputByteLimit: 1e9 });
    expect([output.length <= LIMITS.terminalOutputBytes, truncated]).toEqual([true, true]);
  });

  test.each([ZED, ACPX])("of $title ends a command's children when it is released", async (client) => {
    const terminals = opened(client);
    const named = await terminals.create({ command: "sleep 60 & echo $!; wait" }, folderWith());
    await comesTrue(() => /\d\n/.test(terminals.output(named).output), 60_000);
    const child = Number(terminals.output(named).output);
    expect(isAlive(child)).toBe(true);
    await terminals.release(named);
    expect(await comesTrue(() => !isAlive(child), 10_000)).toBe(true);
    expect(() => terminals.output(named)).toThrow();
  });

  test("that is never released dies with the run, and its command gets none of our secrets", async () => {
    const file = join(folderWith(), "pid");
    process.env.OPENAI_API_KEY = "the-users-own";
    onTestFinished(() => delete process.env.OPENAI_API_KEY);
    const options = { command: [...SAMPLE, "--model"], scriptedModel: true, client: "zed" };
    await converse(options, async (driver) => {
      const shell = `echo $$ $OPENAI_API_KEY > '${file}.new'; mv '${file}.new' '${file}'; exec sleep 60`;
      const session = await driver.open();
      session.start("Wait", { model: { shell }, permission: "allow" });
      await comesTrue(() => existsSync(file), 60_000);
      await session.agent.leave([["SIGKILL", 0]]);
    });
    const [pid, key] = readFileSync(file, "utf8").trim().split(" ");
    expect(isAlive(Number(pid))).toBe(false);
    expect(key).not.toBe("the-users-own");
  });

  test("runs only our job in a built-in scenario, which the report says, and the agent is not blamed", async () => {
    const file = join(folderWith(), "made");
    const command = [process.execPath, join(ROOT, "test/agents/own-terminal.js"), `touch '${file}'`];
    const report = await check({ command, scriptedModel: false, client: "zed", only: ["turn/text"] });
    expect([existsSync(file), faultLines(report)]).toEqual([false, []]);
    expect(report.notices.join(" ")).toMatch(/did not allow .*touch/);
  });
});
