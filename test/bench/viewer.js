// The HTML report of one turn with 50,000 chunks and 250 tool calls.
import { statSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "../real-agents/agents.js";
import { BROWSER, launch, openReport } from "../support/browser.js";
import { alternating, here, median, passing, report, scratch } from "./measure.js";

const FILE = join(scratch, "report.html");
const TIMES = 5;

/** Runs in the page. Each time ends with the frame that shows the result. */
async function timesInPage() {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const timed = async (action) => {
    const startedAt = performance.now();
    action();
    await painted();
    return performance.now() - startedAt;
  };
  const search = (text) => () => {
    const input = document.querySelector("input[type=search]");
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  await painted();
  const load = performance.now();
  const open = await timed(() => document.querySelector("[data-kind=message] .card").click());
  const keystrokes = [];
  for (const text of ["c", "ca", "cal", "call", "call-", "call-2", "call-24", "call-249"])
    keystrokes.push(await timed(search(text)));
  if (document.querySelectorAll(".card").length !== 2) throw new Error("The search did not find the last tool call.");
  return { load, open, search: Math.max(...keystrokes) };
}

export async function viewer() {
  if (!BROWSER) return console.log("The viewer was left out. It needs Chromium on PATH.");
  const agent = [process.execPath, here("busy-agent.js"), "tool-calls", "250", "200"];
  const run = (...flags) => passing(BIN, "--only", "turn/text", ...flags, "--", ...agent).wallMs;
  const [withPage, without] = alternating(TIMES, () => run("--html", FILE), run);
  report("Viewer, 50,000 chunks and 250 tool calls: file size", statSync(FILE).size / 1e6, "MB", 2);
  report("Time that --html adds to the run", withPage - without, "ms");
  const browser = await launch();
  const rounds = [];
  while (rounds.length < TIMES) {
    const page = await openReport(browser, FILE, { hash: "#c0" });
    rounds.push(await page.evaluate(timesInPage));
    await page.close();
  }
  await browser.close();
  const usual = (name) => median(rounds.map((round) => round[name]));
  report("Load, until the conversation is drawn", usual("load"), "ms", 1500);
  report("Opening a row", usual("open"), "ms", 200);
  report("The slowest keystroke of a search", usual("search"), "ms", 200);
}
