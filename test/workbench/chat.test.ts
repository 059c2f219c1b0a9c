import axe from "axe-core";
import { expect } from "vitest";
import { sample, test, textsOf, UNRULY, visit } from "./workbench.js";

const messages = (page, type) => textsOf(page.locator(`.chat-item[data-type=${type}] > .chat-body`));

test.for(["1", "2"])(
  "in v%s a second prompt and a second session each get their answer and their verdict",
  async (version) => {
    const user = await visit(["--protocol", version, ...sample]);
    await user.says("One");
    await user.turn(1, "Right: the model finished its answer, which calls for end_turn.");
    await user.says("Two");
    await user.turn(2, "end_turn");
    expect(await messages(user.page, "user")).toEqual(["User:One", "User:Two"]);
    expect(await textsOf(user.page.locator(".chat-item[data-type=agent] strong"))).toEqual(["by hand", "by hand"]);
    await user.button("New session").click();
    await user.page.getByRole("radio", { name: "Session B", checked: true }).waitFor();
    await user.says("Three");
    await user.turn(3, "end_turn");
    expect(await messages(user.page, "user")).toEqual(["User:Three"]);
    await user.pick("Session A");
    await user.sees(".chat", "Two");
    await user.sees(".verdicts h2", "No findings so far");
  },
);

test("pickers, slash commands and attachments reach the agent", async () => {
  const user = await visit(sample);
  const { page } = user;
  await user.chooses("Mode", "Never ask");
  await user.sees(".rows", "result of session/set_config_option");
  await page.locator("#prompt").pressSequentially("/st");
  await user.sees(".commands", "/status Shows the model and the mode");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await user.sees(".chat-item[data-type=agent]", "auto");

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Grüße from the notes") });
  await user.button("Link a file").click();
  await page.getByLabel("Path in the workspace").fill("src/main.py");
  await page.keyboard.press("Enter");
  await user.button("Remove notes.txt").waitFor();
  await user.says("Read these");
  await user.turn(2, "end_turn");
  await user.pick("Model");
  await user.sees(".request", "Grüße from the notes");
  await user.sees(".request", "src/main.py");
});

test("an attachment that no client would send is refused, and the prompt is kept", async () => {
  const user = await visit(["--", ...UNRULY]);
  await user.page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("x") });
  await user.button("Remove a.png").waitFor();
  await user.says("Look");
  await user.sees(".notice", "does not advertise promptCapabilities.image");
  await expect.poll(() => user.page.locator("#prompt").inputValue()).toBe("Look");
  await user.button("Remove a.png").waitFor();
});

test("what is attached while a prompt is under way goes with the next, and nothing goes twice", async () => {
  const user = await visit(["--", ...UNRULY]);
  const { page } = user;
  const link = async (path) => {
    await user.button("Link a file").click();
    await page.getByLabel("Path in the workspace").fill(path);
    await page.keyboard.press("Enter");
  };
  const sent = new Promise((resolve) => page.route("**/act", resolve, { times: 1 }));
  await link("first.py");
  await user.says("One");
  await link("second.py");
  await (await sent).continue();
  await user.turn(1, "end_turn");
  await user.says("Two");
  await user.turn(2, "end_turn");
  expect(await messages(page, "agent")).toEqual([
    "Agent:One [resource_link first.py]",
    "Agent:Two [resource_link second.py]",
  ]);
});

test("a permission request and a form are answered by hand, and a diff is shown", async () => {
  const user = await visit(sample);
  const { page } = user;
  await user.pick("By hand");
  await user.says("Write it");
  await user.replies({ tool: "write_file", fields: { path: "a.txt", content: "first line" } });
  await user.button("Allow").click();
  await user.sees(".chat-ask", "allowed");
  await user.sees(".chat ins", "first line");
  await user.replies({ tool: "ask_user", fields: { question: "Which?", options: "tea\ncoffee" } });
  await page.locator(".chat-ask select").selectOption("tea");
  await user.button("Accept").click();
  await user.sees(".request", "The user chose: tea");
  await user.replies();
  await user.turn(1, "end_turn");
  await user.sees(".verdicts h2", "No findings");
});

test("what the chosen client drops is shown as dropped", async () => {
  const user = await visit(["--", ...UNRULY, "modes"]);
  await user.sees(".picker[data-dropped]", "Desktop's user cannot choose one");
  expect(await user.page.locator(".picker select").isDisabled()).toBe(true);
  await user.button("New chat").click();
  await user.pick("As Zed");
  await user.button("Begin").click();
  await user.sees(".empty", "as a user of Zed");
  await user.chooses("Mode", "code");
  await user.sees(".rows", "result of session/set_mode");
});

test("a whole turn can be led by keyboard alone", async () => {
  const user = await visit(sample);
  const { keyboard } = user.page;
  const tabTo = async (selector, key = "Tab") => {
    for (
      let presses = 0;
      !(await user.page.evaluate((own) => document.activeElement.matches(own), selector));
      presses++
    ) {
      expect(presses).toBeLessThan(30);
      await keyboard.press(key);
    }
  };
  await tabTo(".pill input", "Shift+Tab");
  await keyboard.press("ArrowRight");
  await tabTo("#prompt");
  await keyboard.type("Run it\n");
  await user.page.locator(".reply [name=say]:focus").waitFor();
  await tabTo(".reply select");
  await keyboard.press("ArrowDown");
  await tabTo(".call textarea");
  await keyboard.type("echo by keys");
  await keyboard.press("Control+Enter");
  await user.page.locator("#prompt:focus").waitFor();
  await user.button("Allow").waitFor();
  await tabTo(".chat-ask .primary", "Shift+Tab");
  await keyboard.press("Enter");
  await user.sees(".request", /by keys.*Exit code: 0/s);
  await keyboard.press("Escape");
  await user.turn(1, "cancelled");
});

test.for([
  ["light", 1360],
  ["dark", 1360],
  ["dark", 420],
])("in %s at %d px each screen passes axe, and nothing scrolls sideways", async ([colorScheme, width]) => {
  const user = await visit(["--cancel-budget", "0.01ms", ...sample], { colorScheme, viewport: { width, height: 850 } });
  const { page } = user;
  await page.evaluate(axe.source);
  const check = async () => {
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  };
  await user.pick("By hand");
  await user.says("Go");
  await user.replies({ tool: "shell", fields: { command: "echo one" } });
  await user.button("Allow").waitFor();
  await check();
  await user.button("Allow").click();
  await page.getByLabel("Call a tool").selectOption("write_file");
  await check();
  await user.button("Stop").click();
  await user.turn(1, "cancelled");
  for (const tab of ["Lanes", "stderr"]) await user.pick(tab).then(check);
  for (const dialog of ["Save as test", "Play a scenario", "New chat"]) {
    await user.button(dialog).click().then(check);
    await page.keyboard.press("Escape");
  }
});
