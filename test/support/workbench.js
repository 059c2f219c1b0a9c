// Starts the workbench, for the tests and the benchmark.

import { fileURLToPath } from "node:url";
import { execa } from "execa";

const BIN = fileURLToPath(new URL("../../bin/acp-check.js", import.meta.url));

/** `stop` is Ctrl-C, and gives how the process ended. */
export async function startWorkbench(args, options = {}) {
  const child = execa(process.execPath, [BIN, "--ui", ...args], {
    reject: false,
    ...options,
    env: { CI: "1", ...options.env },
  });
  const url = await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => {
      const found = /http:\S+/.exec(text);
      if (found) resolve(found[0]);
    });
    child.then(({ stderr }) => reject(new Error(stderr)));
  });
  const stop = (signal = "SIGINT") => {
    child.kill(signal);
    return child;
  };
  return { url, stop, pid: child.pid };
}

/** `page.troubles` gathers its errors, its breaches of policy and what it fetches from elsewhere. */
export async function openWorkbench(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, ...options });
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.stack));
  // A refusal of the server's is shown on the page, and logged by the browser too.
  page.on(
    "console",
    (message) => /^Failed to load resource/.test(message.text()) || page.troubles.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || page.troubles.push(request.url()));
  await page.goto(url);
  return page;
}
