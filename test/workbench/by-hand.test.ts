import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "vitest";
import { ROOT } from "../support/cli.js";
import { faulty, sample, test, textsOf, UNRULY, visit } from "./workbench.js";

const timesOf = async (page, turn) => textsOf(page.locator(`[role=status] [data-turn="${turn}"] .times dd`));
const A_TIME = expect.stringMatching(/^[\d.]+ m?s$/);

test("a request waits, shown whole with what has changed since the last", async () => {
  const user = await visit(sample);
  const { page } = user;
  await user.pick("By hand");
  await user.says("First question");
  await user.replies({ say: "First answer" });
  await user.turn(1, "Right");
  await user.chooses("Model", "sample-mini");
  await user.sees(".rows, .picker", "sample-mini");
  await user.says("Second question");
  await user.sees(".request h2", "2 new messages");
  expect(await textsOf(page.locator(".request > .messages .long"))).toEqual(["First answer", "Second question"]);
  expect(await textsOf(page.locator(".request .diff :is(del, ins)"))).toEqual([
    "-model: sample",
    "+model: sample-mini",
  ]);
  for (const part of [/^History/, /^Tools/, /^edit_file/])
    await page.locator(".request summary", { hasText: part }).click();
  await user.sees(".request details", "First question");
  await user.sees(".request details details", '"required"');
  await user.pick("By itself");
  await user.turn(2, "Right");
});

test("each ending gets the stop reason that it calls for, from a sound agent", async () => {
  const user = await visit(sample);
  await user.pick("By hand");
  const endings = Object.entries({
    "Token limit": "max_tokens Right: the model hit the token limit",
    Refusal: "refusal Right: the model refused",
    "HTTP error": "Right: the model failed with HTTP 500",
    "Cut stream": "Right: the model broke off mid-stream",
    "Error in the stream": "Right: the model sent an error inside its stream",
    "No finish reason": "Right: the model closed its stream with no finish reason",
  });
  for (const [index, [ending, verdict]] of endings.entries()) {
    await user.says(`Try ${ending}`);
    await user.replies({ ending });
    await user.turn(index + 1, verdict);
  }
  await user.says("Try a full context");
  await user.replies({ ending: "Full context" });
  // The agent asks again, and that brings the Model tab up.
  await user.replies();
  await user.turn(endings.length + 1, "end_turn");
  await user.pick("Lanes");
  await user.sees(".row.model", /too long|context/);
});

test("a wrong stop reason is explained, and its finding leads to its row and back", async () => {
  const user = await visit(faulty("token-limit-as-end-turn"));
  const { page } = user;
  await user.pick("By hand");
  await user.says("Write much");
  await user.replies({ ending: "Token limit" });
  await user.turn(1, "end_turn Wrong: the model hit the token limit, which calls for max_tokens.");
  await user.sees(".verdicts .finding", "Read the model's finish reason");
  await page.locator(".verdicts .evidence a").last().click();
  await user.sees(".row:has(.card:focus) .fault", "end_turn");
  await page.getByRole("link", { name: "Back to the finding" }).click();
  await user.sees(".verdicts :focus", "The model hit the token limit");
  expect(page.url()).toBe(user.url);
});

test("Stop is timed while a request waits, while it is held, and while a job runs", async () => {
  const user = await visit(sample);
  const { page } = user;
  const workspace = await page.locator(".empty code").innerText();
  await user.pick("By hand");
  await user.says("Wait");
  await page.locator(".reply").waitFor();
  await user.button("Stop").click();
  await user.turn(1, "cancelled Right");
  await expect.poll(() => timesOf(page, 1), { timeout: 10_000 }).toEqual([A_TIME, A_TIME, "none was seen running"]);

  await user.says("Hold");
  await user.replies({ say: "Some words come first, and then the rest", ending: "Hold in mid-stream" });
  await user.sees(".chat", "Some words come first,");
  await user.button("Let the model go on").click();
  await user.turn(2, "end_turn");

  await user.says("Work");
  await user.replies({ tool: "A harmless command that runs for 30 s" });
  await user.button("Allow").click();
  await expect.poll(() => readdirSync(workspace).join(), { timeout: 10_000 }).toMatch(/\.ran(,|$)/);
  await user.button("Stop").click();
  await expect.poll(() => timesOf(page, 3), { timeout: 10_000 }).toEqual([A_TIME, "none was open", A_TIME]);
  await user.sees(".verdicts h2", "No findings");
});

const builtWith = (fault) =>
  `process.argv.splice(2, 0, ...${JSON.stringify([fault ?? [], "--model"].flat())});
  await import(${JSON.stringify(join(ROOT, "dist", fault ? "faulty-agent.js" : "sample-agent.js"))});`;

test.for([["Reload"], ["--watch"]])(
  "a command that Stop leaves running is seen, and after a mend and %s is seen to end",
  async ([how]) => {
    const flags = how === "Reload" ? [] : [how];
    const files = { "agent.mjs": builtWith("leaves-command-running"), "work/.keep": "" };
    const user = await visit([...flags, "--cwd", "work", "--mode", "auto", "--", process.execPath, "agent.mjs"], {
      files,
    });
    const { page, cwd } = user;
    const stopsCommand = async (name) => {
      await user.says(`Build ${name}`);
      await user.replies({ tool: "shell", fields: { command: `echo started > ${name}; sleep 100` } });
      await expect.poll(() => readFileSync(join(cwd, "work", name), "utf8"), { timeout: 10_000 }).toBe("started\n");
      await user.button("Stop").click();
    };
    await user.pick("By hand");
    await stopsCommand("one");
    await user.turn(1, "not within 3 s, so acp-check ended it");
    await user.sees(".verdicts > .finding", "cancel/tool-process-stopped");

    writeFileSync(join(cwd, "next.mjs"), builtWith());
    renameSync(join(cwd, "next.mjs"), join(cwd, "agent.mjs"));
    if (how === "Reload") await user.button("Reload").click();
    await user.sees(".chat [data-replay]", "Build one");
    await user.phase("ready");
    await stopsCommand("two");
    await expect.poll(() => timesOf(page, 2), { timeout: 10_000 }).toEqual([A_TIME, "none was open", A_TIME]);
    await user.sees(".verdicts h2", "No findings since the last Reload");
    await user.sees(".verdicts summary", "1 finding from before the last Reload");
  },
);

test("a quoted command that takes its shell's place is followed, and its turn can be done again", async () => {
  const user = await visit(["--mode", "auto", ...faulty("leaves-command-running")]);
  await user.pick("By hand");
  await user.says("Build");
  const script = `require('fs').writeFileSync('${user.cwd}/began', ''); setTimeout(() => {}, 100000)`;
  await user.replies({ tool: "shell", fields: { command: `exec "${process.execPath}" -e "${script}"` } });
  await expect.poll(() => readdirSync(user.cwd), { timeout: 10_000 }).toEqual(["began"]);
  await user.button("Stop").click();
  await user.sees(".verdicts > .finding", "cancel/tool-process-stopped");
  await user.button("Do it again").click();
  await user.sees(".state", "1 warning");
  await user.sees(".verdicts > .finding", "cancel/tool-process-stopped");
  await user.button("Back to the chat").click();
  await user.sees(".chat [data-replay]", "Build");
});

test("a permission request that crosses a Stop is answered as cancelled, and waits for nobody", async () => {
  const user = await visit(["--", ...UNRULY]);
  await user.says("late");
  await user.button("Stop").click();
  await user.turn(1, "cancelled Right");
});

test("the reply form is for the session in sight", async () => {
  const user = await visit(sample);
  await user.pick("By hand");
  await user.says("In the first");
  await user.button("New session").click();
  await user.page.getByRole("radio", { name: "Session B", checked: true }).waitFor();
  await user.says("In the second");
  await user.sees(".request", "In the second");
  await user.replies({ say: "For B" });
  await user.sees(".chat", "For B");
  await user.sees("[aria-label=Request]", /Session A: Request \d \(8 tools, waiting\)/);
});

test("another session's request leaves the focus with someone who is about to write a prompt", async () => {
  const user = await visit(sample);
  const { page } = user;
  const asked = new Promise((resolve) => page.route("**/request/*", resolve, { times: 1 }));
  await user.pick("By hand");
  await user.says("In the first");
  const heldBack = await asked;
  await user.button("New session").click();
  await page.getByRole("radio", { name: "Session B", checked: true }).waitFor();
  await page.locator("#prompt").focus();
  await heldBack.continue();
  await user.sees(".request", "In the first");
  await page.keyboard.type("In the second");
  expect(await page.locator("#prompt").inputValue()).toBe("In the second");
});

test("no action overtakes one that is slow to reach the server", async () => {
  const user = await visit(sample);
  await user.page.route("**/act", (route) => pause(1500).then(() => route.continue()), { times: 1 });
  await user.pick("By hand");
  await user.says("Wait for me");
  await user.replies({ say: "From the hand" });
  await user.sees(".chat", "From the hand");
});

test("a half-written reply is kept while another request is looked at or answered", async () => {
  const user = await visit(["--mode", "auto", ...sample]);
  const { page } = user;
  await user.pick("By hand");
  await user.says("In the first");
  await page.getByLabel("Call a tool").selectOption("shell");
  await page.locator(".call").getByLabel("command").fill("echo kept for A");
  await user.button("New session").click();
  await page.getByRole("radio", { name: "Session B", checked: true }).waitFor();
  await user.says("In the second");
  await user.sees(".request", "In the second");
  await user.replies({ tool: "shell", fields: { command: "echo only for B" } });
  await user.sees(".request", /only for B.*Exit code: 0/s);
  await user.pick("Session A");
  await user.sees(".request", "In the first");
  await user.replies();
  await user.sees(".request", /kept for A.*Exit code: 0/s);
});

test("a request for a title that comes beside the turn's does not wait, unless side calls are to", async () => {
  const user = await visit(["--", ...UNRULY]);
  await user.pick("By hand");
  await user.says("titled one");
  await user.sees("[aria-label=Request]", /Side call \d \(0 tools, answered\)/);
  await user.replies({ say: "The answer" });
  await user.turn(1, "end_turn");
  await user.sees(".chat", "Check: The answer");
  await user.page.getByLabel("Side calls wait too").check();
  await user.says("titled two");
  await user.sees(".count", "2 waiting");
});

test("a command that its call left in the background is shown as running, and not held against Stop", async () => {
  const user = await visit(["--mode", "auto", ...sample]);
  await user.pick("By hand");
  await user.says("Serve");
  await user.replies({ tool: "shell", fields: { command: "setsid sleep 100 >/dev/null 2>&1 &" } });
  await user.page.locator(".reply").waitFor();
  await user.page.keyboard.press("Escape");
  await user.turn(1, /Still running .* after Stop: "setsid sleep 100.*in the background/);
  await user.sees(".verdicts h2", "No findings");
});

test("a fault that a Reload has not mended is found again", async () => {
  const user = await visit(faulty("cancel-as-end-turn"));
  await user.pick("By hand");
  for (const turn of [1, 2]) {
    await user.says(`Try ${turn}`);
    await user.replies({ ending: "Hold in mid-stream" });
    await user.button("Let the model go on").waitFor();
    await user.button("Stop").click();
    await user.turn(turn, 'Wrong: a cancelled turn must end with "cancelled"');
    await user.sees(".verdicts > .finding", "cancel/stop-reason");
    await user.button("Reload").click();
    await user.sees(".verdicts h2", "No findings since the last Reload");
    await user.phase("ready");
  }
});

test("a Reload shows a fault of the load, and one that the last build had too", async () => {
  const user = await visit(faulty("no-replay"));
  await user.says("Remember this");
  await user.turn(1, "Right");
  await user.button("Reload").click();
  await user.sees(".verdicts > .finding", "session/load-replay");
  await user.says("And this");
  await user.turn(2, "Right");
  await user.sees(".verdicts > .finding", "session/load-replay");

  const other = await visit(["--", ...UNRULY, "modes"]);
  await other.sees(".verdicts > .finding", "desktop/no-modes");
  await other.button("Reload").click();
  await other.sees(".verdicts h2", "1 finding since the last Reload");
  await other.sees(".picker[data-dropped]", "Mode");
});

test("under --real-model nothing plays the model, and the page says what that costs", async () => {
  const user = await visit(["--real-model", "--", ...UNRULY]);
  await user.sees(".empty", "may cost money");
  expect(await user.page.getByRole("radio", { name: "By hand" }).count()).toBe(0);
  await user.says("Hello");
  await user.turn(1, "end_turn Valid");
  expect(await user.page.locator(".notice").count()).toBe(0);
});

test("an agent that misses the scripted model is told how to reach it", async () => {
  const user = await visit(["--", ...UNRULY]);
  await user.says("Hello");
  await user.sees(".notice", "--env NAME={modelUrl}/v1");
  await user.says("Again");
  await user.turn(2, "end_turn");
});
