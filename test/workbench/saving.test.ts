import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { cli, faultLines, reportFrom } from "../support/cli.js";
import { faulty, sample, test, UNRULY, visit } from "./workbench.js";

const runSaved = (cwd, name, agent, env) =>
  reportFrom(["--scenario", "acp", "--only", `saved/${name}`, ...agent], { cwd, env });

test("a tool that was called by hand is saved as a test, which passes and fails once the tool's result changes", async () => {
  const user = await visit(sample, { env: { ORDERS: "12" } });
  await user.pick("By hand");
  await user.says("Count the orders in {cwd}");
  await user.replies({ tool: "shell", fields: { command: 'echo "orders: $ORDERS"; echo "ticket x$$"; pwd' } });
  await user.button("Allow").click();
  await user.replies({ say: "There you are." });
  await user.turn(1, "Right");
  const shown = await user.saves("Counts orders");
  expect(shown).toContain("It passed its trial. Saved as acp/counts-orders.yaml");
  expect(shown).toContain("--scenario acp/counts-orders.yaml --only saved/counts-orders");

  const [step] = parse(readFileSync(join(user.cwd, "acp/counts-orders.yaml"), "utf8")).steps;
  expect(step).toMatchObject({ prompt: "Count the orders in {{cwd}}", permission: "allow" });
  expect(step.expect).toMatchObject({
    stopReason: "end_turn",
    permissions: [{ toolCall: { kind: "execute" } }],
    modelSees: { matches: expect.stringMatching(/^\(\?m\)\^orders: 12\nticket \.\*\n\.\*\s+Exit code: 0\$$/) },
  });
  expect((await runSaved(user.cwd, "counts-orders", sample, { ORDERS: "12" })).exitCode).toBe(0);
  const { report } = await runSaved(user.cwd, "counts-orders", sample, { ORDERS: "125" });
  expect(faultLines(report)).toEqual([expect.stringMatching(/^error expect\/met .*modelSees/)]);

  await user.page.keyboard.press("Escape");
  await user.sees(".chat [data-replay]", "Count the orders");
  await user.phase("ready");
  writeFileSync(join(user.cwd, "acp/counts-orders.yaml"), "id: saved/counts-orders\nsteps: [prompt: Edited]\n");
  expect(await user.saves("../Counts orders")).toContain("acp/counts-orders-2.yaml");
  expect(readFileSync(join(user.cwd, "acp/counts-orders.yaml"), "utf8")).toContain("Edited");
  expect(readdirSync(user.cwd)).toEqual(["acp"]);
  await user.button("Play it now").click();
  await user.sees(".state", "PASS");
});

test("choices, endings, sessions and Stops are saved as they happened", async () => {
  const user = await visit(["--client", "zed", "--env", "SHOP_API_KEY=made-up-secret-0123456789", ...sample]);
  await user.pick("By hand");
  await user.says("Much, with made-up-secret-0123456789");
  await user.replies({ ending: "Token limit" });
  await user.says("Ask me");
  await user.replies({ tool: "shell", fields: { command: "true" } });
  await user.button("Allow").waitFor();
  await user.button("Stop").click();
  await user.button("New session").click();
  await user.page.getByRole("radio", { name: "Session B", checked: true }).waitFor();
  await user.chooses("Mode", "Never ask");
  await user.says("Fail");
  await user.replies({ ending: "HTTP error" });
  await user.turn(3, "Right");
  expect(await user.saves("All")).toContain("It passed its trial");
  expect(parse(readFileSync(join(user.cwd, "acp/all.yaml"), "utf8"))).toMatchObject({
    client: "zed",
    steps: [
      { prompt: "Much, with [redacted]", model: { end: "max-tokens" }, expect: { stopReason: "max_tokens" } },
      { cancel: "permission", expect: { stopReason: "cancelled" } },
      { set: { mode: "auto" }, session: "session-2" },
      { session: "session-2", model: { fail: 500 }, expect: { error: { code: -32603 } } },
    ],
  });
});

test("a choice is saved ahead of the prompt that followed it, however late the agent confirms it", async () => {
  const user = await visit(["--client", "zed", "--", ...UNRULY, "modes", "slowly"]);
  await user.chooses("Mode", "code");
  await user.says("Hello");
  await user.turn(1, "end_turn");
  await user.saves("Late");
  const { steps } = parse(readFileSync(join(user.cwd, "acp/late.yaml"), "utf8"));
  expect(steps).toMatchObject([{ mode: "code" }, { prompt: "Hello" }]);
});

test("a turn can be saved as soon as it is answered, while its command is still followed", async () => {
  const user = await visit(["--mode", "auto", ...faulty("leaves-command-running")]);
  await user.pick("By hand");
  await user.says("Build");
  await user.replies({ tool: "shell", fields: { command: `touch "${user.cwd}/began"; sleep 100` } });
  await expect.poll(() => readdirSync(user.cwd), { timeout: 10_000 }).toEqual(["began"]);
  await user.button("Stop").click();
  await user.turn(1, "cancelled");
  expect(await user.saves("Early")).toContain("The command outlived Stop");
});

test("a test takes along the file that its tool reads, and holds the order of the result", async () => {
  const files = { "project/ranks.txt": "b\nc\na\n", "project/other.txt": "Not named" };
  const user = await visit(["--cwd", "project", "--mode", "auto", ...sample], { files, env: { ORDER: "-f" } });
  await user.pick("By hand");
  await user.says("Rank them");
  await user.replies({ tool: "shell", fields: { command: "sort $ORDER ranks.txt" } });
  await user.replies();
  await user.says("List them");
  await user.replies({ tool: "shell", fields: { command: "ls" } });
  await user.replies();
  await user.turn(2, "Right");
  const both = await user.saves("Both");
  expect(both).toContain("so this fails as it stands");
  expect(both).toMatch(/modelSees:.*modelSees:.*other/s);
  await user.page.keyboard.press("Escape");
  await user.sees(".chat [data-replay]", "Rank them");
  await user.button("Save as test").click();
  await user.page.getByLabel("Turn 2").uncheck();
  await user.page.getByLabel("Name").fill("Ranks");
  await user.button("Save").click();
  await user.sees("dialog", /It passed its trial.*with copies of ranks.txt/);
  await user.stop();
  expect((await runSaved(user.cwd, "ranks", ["--mode", "auto", ...sample], { ORDER: "-r" })).exitCode).toBe(1);

  const next = await visit(sample, { cwd: user.cwd });
  await next.button("Play a scenario").click();
  expect(await next.page.locator(".scenarios li:has(.tag) b").allTextContents()).toEqual(["saved/both", "saved/ranks"]);
});

test("a test expects what its tool wrote, also if it is saved after a Reload", async () => {
  const user = await visit(["--mode", "auto", ...sample], { env: { WORD: "hello" } });
  await user.pick("By hand");
  await user.says("Note it");
  await user.replies({ tool: "shell", fields: { command: "mkdir notes; echo $WORD > notes/today.txt" } });
  await user.replies({ tool: "read_file", fields: { path: "notes/today.txt" } });
  await user.replies();
  await user.button("Do it again").waitFor();
  await user.button("Reload").click();
  await user.sees(".chat [data-replay]", "Note it");
  await user.button("Save as test").click();
  await user.page.getByLabel(/Turn 1.*before the last Reload/).check();
  await user.page.getByLabel("Name").fill("Notes");
  await user.button("Save").click();
  await user.sees("dialog", "It passed its trial");
  const { report } = await runSaved(user.cwd, "notes", ["--mode", "auto", ...sample], { WORD: "other" });
  expect(faultLines(report)).toContainEqual(expect.stringMatching(/^error expect\/met .*files/));
  expect(report.findings[0].message).toMatch(/Its rounds of tools gave ".*Exit code: 0".*"other/);
});

test("a secret in a file that a call reads is in no test", async () => {
  const files = { "project/.env": "DB_PASSWORD=made-up-Pa55word-71\nREGION=north\n" };
  const user = await visit(["--cwd", "project", "--mode", "auto", ...sample], { files });
  await user.pick("By hand");
  await user.says("Read the settings");
  await user.replies({ tool: "shell", fields: { command: "cat .env" } });
  await user.replies();
  await user.button("Do it again").waitFor();
  await user.saves("Settings");
  const saved = readFileSync(join(user.cwd, "acp/settings.yaml"), "utf8");
  expect(saved).toContain("REGION=north");
  expect(saved).not.toContain("Pa55word");
});

test("a test of Stop fails once the command outlives it", async () => {
  const user = await visit(["--mode", "auto", ...sample]);
  await user.pick("By hand");
  await user.says("Build");
  await user.replies({ tool: "shell", fields: { command: `touch "${user.cwd}/began"; sleep 100` } });
  await expect.poll(() => readdirSync(user.cwd), { timeout: 10_000 }).toEqual(["began"]);
  await user.button("Stop").click();
  await user.turn(1, /Command ended[\d.]+ m?s/);
  expect(await user.saves("Stops")).toMatch(/It passed its trial.*at: command.*commandStopped: true/s);
  const { report } = await runSaved(user.cwd, "stops", ["--mode", "auto", ...faulty("leaves-command-running")]);
  expect(faultLines(report)).toContainEqual(expect.stringMatching(/^error expect\/met .*commandStopped/));
});

test("a test of a wrong ending says so", async () => {
  const user = await visit(faulty("token-limit-as-end-turn"));
  await user.pick("By hand");
  await user.says("Much");
  await user.replies({ ending: "Token limit" });
  await user.turn(1, "Wrong");
  expect(await user.saves("Limit")).toContain("It expects end_turn as it happened, which is wrong.");
});

test("a finding's Rerun line plays its scenario, and any other can follow", async () => {
  const user = await visit(["--only", "cancel/mid-stream", "--repeat", "1", ...faulty("cancel-as-end-turn")], {
    awaited: "over",
  });
  await user.sees(".state", "FAIL");
  await user.sees(".verdicts", "cancel/stop-reason");
  await user.sees(".chat", "The user pressed Stop");
  await user.button("Play a scenario").click();
  await user.page.getByLabel("Find a scenario").fill("stop/refusal");
  await user.page.keyboard.press("Enter");
  await user.sees(".state", "PASS");
  await user.page.getByLabel("Conversation").selectOption("cancel/mid-stream");
  await user.sees(".state", "FAIL");
});

test("a chat gives its process up to a scenario, and Reload takes it up again", async () => {
  const user = await visit(sample);
  await user.says("Remember this");
  await user.turn(1, "Right");
  await user.button("Play a scenario").click();
  await user.page.getByRole("button", { name: /^turn\/text / }).click();
  await user.sees(".state", "PASS");
  await user.page.getByLabel("Conversation").selectOption({ index: 0 });
  await user.sees(".state", "The agent was ended to play a scenario");
  await user.button("Reload").click();
  await user.sees(".chat [data-replay]", "Remember this");
});

test("a replay can be played there", async () => {
  const first = await visit(sample);
  await cli(["--only", "turn/text", "--trace-dir", "traces", ...sample], { cwd: first.cwd });
  const [trace] = readdirSync(join(first.cwd, "traces"));
  const user = await visit(["--replay", join(first.cwd, "traces", trace), ...sample], { awaited: "over" });
  await user.sees(".state", "PASS");
  expect(await user.page.getByLabel("Conversation").innerText()).toMatch(/^found\//);
});
