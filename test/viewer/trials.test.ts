import { expect } from "vitest";
import { followEveryLink } from "../support/browser.js";
import { faulty, only } from "../support/cli.js";
import * as t from "../support/traces.js";
import { focusedId, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const cancelled = (point, ...answer) => [t.HELD, { ...t.cancel(), point }, t.modelEnds(true), answer];
const RIGHT = t.stop("cancelled");
const LONG_NAME = "ours/a-scenario-with-a-name-that-is-much-longer-than-any-label-used-to-be";
const EVERY_KIND = [
  t.OPEN,
  { event: "sweep", points: ["text", "text +5ms", "tool", "tool +5ms", "tool:2", "never"] },
  cancelled("text", RIGHT),
  cancelled("text", t.wait(3000), RIGHT),
  cancelled("text +5ms", t.stop()),
  cancelled("text +5ms", t.wait(200), { event: "stall", ms: 150 }, RIGHT),
  cancelled("tool", t.stop("canceled")),
  cancelled("tool +5ms", t.timeout()),
  t.newSession({ sessionId: "s2" }),
  [t.prompt([], { sessionId: "s2" }), { ...t.cancel("mid-stream", { sessionId: "s2" }), point: "tool:2" }],
  { event: "exit", code: 1 },
  t.END,
];
const trials = reportOfRun(["lint", "trace"], { trace: traceOf(EVERY_KIND, { ...t.SCENARIO, scenario: LONG_NAME }) });
const statesIn = (locator) =>
  locator.locator("[data-state]").evaluateAll((marks) => marks.map(({ dataset }) => dataset.state).sort());
const STATES = ["crashed", "invalid", "ok", "ok", "slow", "unanswered", "wrong"];

test("a cancel that a live agent never answers is in the plot, and leads to that cancel", async () => {
  const flags = [...only("cancel/mid-stream"), "--scripted-model", "--timeout", "6s"];
  const page = await reportOfRun([...flags, "--", ...faulty("cancel-never-answered"), "--model"])();
  expect(await statesIn(page.locator(".plot"))).toEqual(["unanswered"]);
  await page.locator(".plot [data-state]").click();
  expect(await page.locator(".json").textContent()).toContain('"method": "session/cancel"');
});

test("the plot has every trial, and the legend counts them, the gravest first", async () => {
  const page = await trials();
  expect(await statesIn(page.locator(".plot"))).toEqual(STATES);
  expect(await textsOf(page.locator(".plot .legend b"))).toEqual([
    "1 crashed",
    "1 unanswered",
    "1 invalid",
    "1 wrong",
    "1 slow",
    "2 cancelled",
  ]);
});

test("the map has both trials of a point that was tried twice, and says where there was none", async () => {
  const page = await trials();
  expect(await statesIn(page.locator(".map"))).toEqual(STATES);
  expect(await textsOf(page.locator(".map li.wrong code"))).toEqual(["text +5ms", "tool", "tool +5ms", "tool:2"]);
  expect(await textsOf(page.locator(".map li", { hasText: "no trial" }).locator("code"))).toEqual(["never"]);
});

test("crashed, unanswered and invalid trials are drawn larger than right ones, each in a shape of its own", async () => {
  const page = await trials();
  const look = async (state) => {
    const mark = page.locator(`.plot [data-state=${state}]`).first();
    const shape = mark.locator(".shape");
    const drawn = (await mark.getAttribute("class")) === "point" ? shape : mark;
    return { path: await shape.getAttribute("d"), width: (await drawn.boundingBox()).width };
  };
  const [right, ...grave] = await Promise.all(["ok", "crashed", "unanswered", "invalid"].map(look));
  expect(new Set([right, ...grave].map(({ path }) => path)).size).toBe(4);
  for (const { width } of grave) expect(width).toBeGreaterThan(right.width * 1.4);
});

test.for([375, 1440])("a scenario's whole name labels its row of the plot at %d px", async (width) => {
  const label = (await trials({ viewport: { width, height: 800 } })).locator(".plot .name");
  expect(await label.textContent()).toBe(LONG_NAME);
  expect(await label.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});

test("a doubtful trial is marked and explained", async () => {
  const page = await trials();
  expect(await page.locator(".point[data-doubtful]").count()).toBe(1);
  expect(await page.locator("#cancels").textContent()).toMatch(
    /of these, 1 doubtful.*Doubtful: acp-check itself stood still/,
  );
});

test("every point, table row and piece of evidence leads to its event and back", async () =>
  expect(await followEveryLink(await trials())).toBeGreaterThan(2 * STATES.length));

const ended = (how, reason) => [t.script(), t.prompt(), t.serves(how), t.chunk(), t.stop(reason)];
const stops = reportOf([
  t.OPEN,
  ended("text", "end_turn"),
  ended("max-tokens", "max_tokens"),
  ended("refusal", "end_turn"),
]);

test("the stop table has its wrong rows first, and they look wrong", async () => {
  const rows = (await stops()).locator("#stops tbody tr");
  expect(await textsOf(rows.locator("th"))).toEqual(["wrong refused", "finished its answer", "hit the token limit"]);
  const [wrong, right] = await rows.evaluateAll((all) => all.map((row) => getComputedStyle(row).backgroundColor));
  expect(wrong).not.toBe(right);
});

test("a wrong stop reason leads to its field, and from there to its finding and back to its row", async () => {
  const page = await stops();
  await page.locator("tr.wrong a").click();
  expect(await textsOf(page.locator(".fault"))).toEqual(['"stopReason": "end_turn"']);
  await page.getByRole("link", { name: "Back to the finding" }).click();
  expect(await page.locator("summary:focus").textContent()).toContain("turn/refusal");
  await page.goBack();
  await page.getByRole("link", { name: "Back to the stop table" }).click();
  expect(await focusedId(page)).toBe(await page.locator("tr.wrong a").getAttribute("id"));
});

const sweepWithin = (budgets) =>
  reportOfRun(["lint", "trace"], {
    trace: traceOf(
      [
        [t.OPEN, { event: "sweep", points: ["quick", "crowded", "slow"] }, cancelled("quick", RIGHT)],
        [t.HELD, { ...t.cancel(), point: "crowded", crowded: true }, t.modelEnds(true), t.wait(3000), RIGHT],
        [cancelled("slow", t.wait(2000), RIGHT), t.END],
      ],
      { ...t.SCENARIO, budgets },
    ),
  });
const classesOf = (locator) => locator.evaluateAll((all) => all.map(({ className }) => className));

test.for([
  ["the usual budget", {}, "1 s", "warning", "suspect"],
  ["a budget that fails the run", { cancelBudgetMs: 500 }, "500 ms", "error", "wrong"],
])("with %s, no trial over it looks right, and the map and the plot give it", async ([, budgets, time, tone, wash]) => {
  const page = await sweepWithin(budgets)();
  expect(await classesOf(page.locator(".map .chip"))).toEqual(["chip pass", "chip warning", `chip ${tone}`]);
  expect(await classesOf(page.locator(".map-part li"))).toEqual(["", "suspect", wash]);
  expect(await page.locator(".map figcaption").textContent()).toContain(`The budget is ${time}.`);
  expect(await textsOf(page.locator(".axis .error"))).toEqual([`budget ${time}`]);
  expect(await textsOf(page.locator(`#cancels tr.${wash} .tag.${tone}`))).toEqual(["slow"]);
});
