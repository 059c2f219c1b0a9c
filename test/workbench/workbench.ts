import { afterEach } from "vitest";
import { folderWith, SAMPLE, faulty as withFault } from "../support/cli.js";
import { openWorkbench, startWorkbench } from "../support/workbench.js";
import { inBrowser } from "../viewer/viewer.js";

export { test, textsOf } from "../viewer/viewer.js";

export const sample = ["--", ...SAMPLE, "--model"];
export const faulty = (name) => ["--", ...withFault(name), "--model"];
export const UNRULY = [process.execPath, `${import.meta.dirname}/../agents/unruly.js`];

const started = [];
afterEach(() => Promise.all(started.splice(0).map(({ stop }) => stop())));

/** Starts the workbench, opens its page, and gives what a person does there. */
export async function visit(args, { files = {}, cwd = folderWith(files), env, awaited = "ready", ...options } = {}) {
  const bench = await startWorkbench(args, { cwd, env });
  started.push(bench);
  const page = await inBrowser((browser) => openWorkbench(browser, bench.url, options));
  const button = (name) => page.getByRole("button", { name, exact: true });
  const user = {
    ...bench,
    cwd,
    page,
    button,
    phase: (name) => page.locator(`[data-phase=${name}]`).waitFor(),
    sees: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    pick: (name) => page.getByRole("radio", { name }).check(),
    chooses: (name, value) => page.getByRole("combobox", { name, exact: true }).selectOption(value),
    async says(text) {
      await page.locator(".composer [type=submit][aria-disabled=false]").waitFor();
      await page.locator("#prompt").fill(text);
      await page.locator("#prompt").press("Enter");
    },
    async replies({ say, tool, fields = {}, ending } = {}) {
      const form = page.locator(".reply:visible");
      const answered = await form.elementHandle();
      if (say) await form.getByLabel("Say").fill(say);
      if (tool) await form.getByLabel("Call a tool").selectOption({ label: tool });
      for (const [name, value] of Object.entries(fields)) await form.locator(".call").getByLabel(name).fill(value);
      if (ending) await form.getByLabel("Ending").selectOption(ending);
      await button("Send reply").click();
      await answered.waitForElementState("hidden");
    },
    turn: (number, text) => user.sees(`[role=status] [data-turn="${number}"]`, text),
    async saves(name) {
      await button("Save as test").click();
      await page.getByLabel("Name").fill(name);
      await button("Save").click();
      await button("Play it now").waitFor();
      return page.locator("dialog").innerText();
    },
  };
  await user.phase(awaited);
  return user;
}
