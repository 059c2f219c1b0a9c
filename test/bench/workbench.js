// How long after the agent has written a message the workbench shows it, in a turn of 50,000 chunks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSER, launch } from "../support/browser.js";
import { openWorkbench, startWorkbench } from "../support/workbench.js";
import { here, median, report, scratch } from "./measure.js";

const CHUNKS = 50_000;
const TIMES = 3;
const TYPING_MS = 1000;
const SENT_AT = join(scratch, "sent-at.json");
const MANNERS = {
  "in one message, at about 5,000 a second": "0 10",
  "in one message, as fast as they are read": "0 0",
  "with 250 tool calls, at about 5,000 a second": "200 10",
  "with 250 tool calls, as fast as they are read": "200 0",
};

/** Runs in the page. After each frame, notes how many chunks the lanes account for. */
async function framesInPage(total) {
  const frames = [];
  for (let count = 0; count < total; ) {
    // The page changes only inside a frame, so this is what that frame has painted.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const text = [...document.querySelectorAll(".rows .card")].slice(-4).map((card) => card.textContent.slice(0, 80));
    const call = text.findLastIndex((words) => words.includes("after-"));
    const chunks = text.slice(call + 1).find((words) => words.includes("agent_message_chunk"));
    const since = chunks ? Number(/([\d,]+) chunks/.exec(chunks)?.[1].replaceAll(",", "") ?? 1) : 0;
    count = Number(/after-(\d+)/.exec(text[call] ?? "")?.[1] ?? 0) + since;
    frames.push([count, performance.timeOrigin + performance.now()]);
  }
  return frames;
}

async function delaysOf(browser, manner) {
  const bench = await startWorkbench([
    "--env",
    `SENT_AT=${SENT_AT}`,
    "--",
    process.execPath,
    here("../agents/unruly.js"),
  ]);
  const page = await openWorkbench(browser, bench.url);
  await page.locator("[data-phase=ready]").waitFor();
  await page.locator("#prompt").fill(`flood ${CHUNKS} ${manner}`);
  await page.waitForTimeout(TYPING_MS);
  const [frames] = await Promise.all([page.evaluate(framesInPage, CHUNKS), page.keyboard.press("Enter")]);
  await page.locator("[data-turn]").waitFor();
  await page.close();
  await bench.stop();
  let frame = 0;
  const delays = JSON.parse(readFileSync(SENT_AT, "utf8")).map((sentAt, index) => {
    while (frames[frame][0] <= index) frame++;
    return frames[frame][1] - sentAt;
  });
  return delays.sort((a, b) => a - b);
}

export async function workbench() {
  if (!BROWSER) return console.log("The workbench was left out. It needs Chromium on PATH.");
  const browser = await launch();
  for (const [name, manner] of Object.entries(MANNERS)) {
    const rounds = [];
    while (rounds.length < TIMES) rounds.push(await delaysOf(browser, manner));
    const at = (share) => median(rounds.map((delays) => delays[Math.ceil(CHUNKS * share) - 1]));
    report(`Workbench, 50,000 chunks ${name}: median delay`, at(0.5), "ms", 100);
    report("99th percentile", at(0.99), "ms", 100);
    report("Longest", at(1), "ms", 100);
  }
  await browser.close();
}
