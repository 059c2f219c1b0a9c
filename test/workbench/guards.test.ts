import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { SYSTEM } from "../../src/machine/system/index.js";
import { cli, folderWith, isAlive } from "../support/cli.js";
import { inBrowser } from "../viewer/viewer.js";
import { sample, test, UNRULY, visit } from "./workbench.js";

const unruly = ["--", ...UNRULY];

const statusOf = (url, { body, ...headers } = {}) =>
  new Promise((resolve, reject) => {
    const answered = (response) => resolve(response.destroy().statusCode);
    request(url, { method: body ? "POST" : "GET", headers }, answered)
      .on("error", reject)
      .end(JSON.stringify(body));
  });

const RELOAD = { do: "reload", conversation: 0 };

test("it listens on 127.0.0.1 alone, and every route wants the token, its own host and its own origin", async () => {
  const { url, pid } = await visit(unruly);
  const { origin, port } = new URL(url);
  const addresses = SYSTEM.socketsOf([pid]).listening.map(({ address }) => address);
  expect(addresses).toContain(`127.0.0.1:${port}`);
  expect(addresses.filter((address) => !address.startsWith("127.0.0.1:"))).toEqual([]);

  const wrong = url.replace(/.(?=\/$)/, (last) => (last === "a" ? "b" : "a"));
  for (const path of ["", "0/news", "0/rows/0", "0/around/1", "0/row/0", "0/request/1", "act"]) {
    const own = path === "act" ? { origin, body: { do: "open", conversation: 0 } } : {};
    expect(await statusOf(url + path, own)).toBe(path === "0/request/1" ? 400 : 200);
    for (const start of [wrong, `${origin}/`]) expect(await statusOf(start + path, own)).toBe(403);
    expect(await statusOf(url + path, { ...own, host: `rebound.test:${port}` })).toBe(403);
    for (const other of ["http://other.test", "null"])
      expect(await statusOf(url + path, { ...own, origin: other })).toBe(403);
  }
  expect(await statusOf(`${url}act`, { body: RELOAD })).toBe(403);
});

test("another site can neither act nor frame the page, even with the token", async () => {
  const user = await visit(unruly);
  const other = createServer((_, response) => response.setHeader("content-type", "text/html").end("<p>Other</p>"));
  await new Promise((listening) => other.listen(0, "127.0.0.1", listening));
  onTestFinished(() => other.close());
  const page = await inBrowser(async (browser) => Object.assign(await browser.newPage(), { troubles: [] }));
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  const [answer] = await Promise.all([
    page.waitForEvent("requestfailed").then((failed) => failed.url()),
    page.evaluate(
      ([url, body]) => fetch(`${url}act`, { method: "POST", mode: "no-cors", body }).catch(() => {}),
      [user.url, JSON.stringify({ do: "begin", conversation: 0, client: "zed" })],
    ),
  ]);
  expect(answer).toBe(`${user.url}act`);
  await page.setContent(`<iframe src="${user.url}"></iframe>`);
  expect(await page.frames()[1].locator("#root").count()).toBe(0);
  await user.says("Still here");
  await user.turn(1, "end_turn");
  expect(await user.page.getByLabel("Conversation").innerText()).toBe("Chat 1, as Desktop");
});

test("the page cannot name a command, a file or a step, nor send more than the limit", async () => {
  const { page, cwd } = await visit(unruly);
  const act = (action) =>
    page.evaluate(async (own) => {
      const body = JSON.stringify({ conversation: 0, ...own, ...(own.length && { text: "x".repeat(own.length) }) });
      return (await fetch("act", { method: "POST", body })).status;
    }, action);
  writeFileSync(join(cwd, "own.yaml"), "id: own/one\nsteps: [run: [touch, ran]]");
  for (const action of [
    { do: "reload", command: ["touch", "ran"] },
    { do: "play", scenario: "own.yaml" },
    { do: "save", name: "a", turns: [1], isTried: false, steps: [{ run: ["touch", "ran"] }] },
    { do: "reply", request: 1, reply: { run: ["touch", "ran"] } },
    { do: "reload", conversation: 7 },
  ])
    expect(await act(action)).toBe(400);
  expect(await act({ do: "prompt", length: 17 * 2 ** 20 })).toBe(413);
  expect(readdirSync(cwd)).toEqual(["own.yaml"]);
});

test("the browser is given an address that works once, and none under CI", async () => {
  const bin = folderWith({ browser: '#!/bin/sh\necho "$1" > "$0.url"' });
  chmodSync(join(bin, "browser"), 0o755);
  const [env, file] = [
    { BROWSER: "browser", PATH: `${bin}:${process.env.PATH}`, DISPLAY: "", WAYLAND_DISPLAY: "" },
    join(bin, "browser.url"),
  ];
  await (await visit(unruly, { env })).stop();
  expect(existsSync(file)).toBe(false);
  const { url } = await visit(unruly, { env: { ...env, CI: "" } });
  await expect.poll(() => readFileSync(file, "utf8"), { timeout: 20_000 }).toMatch(/^http.*\n/);
  const ticket = readFileSync(file, "utf8").trim();
  expect(url).not.toContain(new URL(ticket).pathname);
  expect([(await fetch(ticket)).url, await statusOf(ticket)]).toEqual([url, 403]);
});

test("an agent's text stays text, its Markdown loads nothing, and a secret is hidden", async () => {
  const user = await visit(["--env", "SHOP_API_KEY=made-up-secret-0123456789", ...unruly]);
  const { page } = user;
  const away = `${new URL(user.url).origin}/away`;
  await user.says(
    `<img src="${away}" onerror="alert(1)"> <script>alert(1)</script> ![logo](${away}) [go](javascript:alert(1))`,
  );
  await user.sees(".chat-item[data-type=agent]", "<script>alert(1)</script>");
  expect(await page.locator("#root :is(img, script, a[href^=javascript])").count()).toBe(0);
  await user.says("env SHOP_API_KEY");
  await user.turn(2, "end_turn");
  await user.pick("stderr");
  await user.sees(".pane pre", "It is [redacted]");
  expect(await page.locator("#root").innerText()).not.toContain("made-up-secret");
});

test("a secret that is streamed in pieces is hidden, and a word that only begins like it is not", async () => {
  const user = await visit(["--env", "SHOP_API_KEY=made-up-secret-0123456789", ...unruly]);
  await user.says("drip made SHOP_API_KEY over");
  await user.turn(1, "end_turn");
  await user.sees(".chat-item[data-type=agent]", /made (\[redacted\])+ over/);
  expect(await user.page.locator("#root").innerText()).not.toMatch(/-up-|0123/);
});

test("a crash, a hang and a reload of the page lose no conversation", async () => {
  const user = await visit(unruly);
  await user.says("Keep me");
  await user.turn(1, "end_turn");
  await user.says("crash");
  await user.sees(".state", "The agent exited with code 1. Reload starts it again.");
  await user.sees(".verdicts", "process/crash");
  await user.sees(".last-words", "Out of cheese");
  expect(await user.page.locator(".notices").innerText()).not.toContain("HOME");
  await user.page.reload();
  for (const text of ["Keep me", "About to go."]) await user.sees(".chat", text);
  await user.pick("stderr");
  await user.sees(".pane pre", "Out of cheese");
  await user.button("Reload").click();
  await user.sees(".notice", "its sessions begin anew");
  await user.says("hang");
  await user.button("Stop").click();
  await user.turn(3, "no answer yet");
  await user.button("Reload").click();
  await user.says("crash");
  await user.sees(".verdicts > .finding", "process/crash");
  await user.button("Reload").click();
  await user.says("Back again");
  await user.turn(5, "end_turn");
  await user.page.getByLabel("Chats of earlier processes").selectOption({ index: 1 });
  await user.sees(".chat", "Keep me");
});

test("no prompt is lost to a process that Reload is ending", async () => {
  const user = await visit(unruly);
  await user.says("linger");
  await user.turn(1, "end_turn");
  await user.button("Reload").click();
  await user.phase("starting");
  await user.says("For the new one");
  await user.turn(2, "end_turn");
});

test("a request that waits, and an open permission request, outlast a reload of the page", async () => {
  const user = await visit(sample);
  await user.pick("By hand");
  await user.says("Go");
  await user.page.locator(".reply").waitFor();
  await user.page.reload();
  await user.replies({ tool: "shell", fields: { command: "echo kept" } });
  await user.page.reload();
  await user.button("Allow").click();
  await user.sees(".request", /kept.*Exit code: 0/s);
});

test("a half-written prompt and reply outlast a reload of the page, and are not kept once sent", async () => {
  const user = await visit(["--mode", "auto", ...sample]);
  const { page } = user;
  await user.pick("By hand");
  await user.pick("Model");
  await user.sees(".empty", "will wait here");
  await page.locator("#prompt").fill("Drafted prompt");
  await page.reload();
  await page.locator(".composer [type=submit][aria-disabled=false]").click();
  await page.getByLabel("Say").fill("Drafted words");
  await page.getByLabel("Call a tool").selectOption("shell");
  await page.locator(".call").getByLabel("command").fill("echo drafted one");
  await page.getByLabel("And another").selectOption("shell");
  await page.getByLabel("Write them as raw text").nth(1).check();
  await page.getByLabel("Raw arguments").fill('{"command": "echo drafted two"}');
  await page.reload();
  await user.replies();
  await user.sees(".chat", /Drafted prompt.*Drafted words/s);
  await user.sees(".request", /drafted one\s+Exit code: 0.*drafted two\s+Exit code: 0/s);
  await expect
    .poll(() => page.evaluate(() => JSON.stringify(sessionStorage)), { timeout: 10_000 })
    .not.toMatch(/drafted/i);
});

test("after a flood the first rows can still be reached, and one without end is stopped and kept", async () => {
  const user = await visit(unruly);
  await user.says("Keep me");
  await user.turn(1, "end_turn");
  await user.says("flood 20000 50");
  await user.turn(2, "end_turn");
  expect(await user.page.locator(".row").count()).toBeLessThan(200);
  await user.page.getByText("1 earlier turn").click();
  await user.page.getByRole("link", { name: "Turn 1" }).click();
  await user.sees(".rows", "Keep me");
  await user.button("Follow the latest").click();
  await user.sees(".rows", "after-20000");
  await user.says("swell");
  await user.sees(".notice", "came to the limit of 128 MiB");
  await user.phase("over");
  await user.sees(".chat", "word19998");
  await user.button("Reload").click();
  await user.phase("ready");
  expect(await user.page.getByLabel("Conversation").locator("option").count()).toBe(2);
});

test("an agent that waits for its debugger has no deadline, whatever the config says, and can be reloaded", async () => {
  const waiting = `import { existsSync } from "node:fs"; import { setTimeout } from "node:timers/promises";
    console.error("Waiting as", process.pid); while (!existsSync("attached")) await setTimeout(20);
    await import(${JSON.stringify(UNRULY[1])});`;
  const config = JSON.stringify({ command: [process.execPath, "agent.mjs"], startupTimeout: "1ms", timeout: "1ms" });
  const user = await visit([], {
    files: { "agent.mjs": waiting, "acp-check.config.json": config },
    awaited: "starting",
  });
  await user.pick("stderr");
  await user.sees(".pane pre", "Waiting as");
  const first = Number(/\d+/.exec(await user.page.locator(".pane pre").innerText()));
  await user.button("Reload").click();
  await user.sees(".divider", "Process 2");
  expect(isAlive(first)).toBe(false);
  writeFileSync(join(user.cwd, "attached"), "");
  await user.says("Hello");
  await user.turn(1, "end_turn");
  await user.sees(".verdicts h2", "No findings");
});

test.for([
  ["SIGINT", 130],
  ["SIGKILL", undefined],
])("nothing outlives %s, and no request is on the disk", async ([signal, exitCode]) => {
  const TMPDIR = folderWith({});
  const user = await visit(["--mode", "auto", ...sample], { env: { TMPDIR } });
  await user.pick("By hand");
  await user.says("Go");
  await user.replies({ tool: "shell", fields: { command: `echo $$ $PPID > "${user.cwd}/pids"; exec sleep 100` } });
  await expect.poll(() => readFileSync(join(user.cwd, "pids"), "utf8"), { timeout: 10_000 }).toMatch(/\n/);
  const pids = readFileSync(join(user.cwd, "pids"), "utf8").trim().split(" ").map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  expect((await user.stop(signal)).exitCode).toBe(exitCode);
  await expect.poll(() => [pids.filter(isAlive), readdirSync(TMPDIR)], { timeout: 10_000 }).toEqual([[], []]);
  expect(readdirSync(user.cwd)).toEqual(["pids"]);
  await user.sees(".notice", "acp-check has ended");
  await user.sees(".chat", "Go");
});

test("a service that never gets ready keeps the config's deadline", async () => {
  const probe = createServer();
  await new Promise((listening) => probe.listen(0, "127.0.0.1", listening));
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  const config = { command: UNRULY, startupTimeout: "300ms", services: [{ command: ["sleep", "100"], port }] };
  const cwd = folderWith({ "acp-check.config.json": JSON.stringify(config) });
  const { exitCode, stderr } = await cli(["--ui"], { cwd, env: { CI: "1" } });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("was not ready after 300 ms")]);
});

test.for([
  [["--ui", "--json", "-"], "--json does not go with --ui"],
  [["--ui", "--client", "all"], "is with one client"],
  [["--ui", "--only", "cancel"], "opens on one scenario"],
  [["--ui", "--cwd", "nowhere"], "is not a folder"],
  [["--cwd", "."], "--cwd needs --ui"],
])("%j is refused", async ([flags, words]) => {
  const { exitCode, stderr } = await cli([...flags, ...sample], { env: { CI: "1" } });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
});
