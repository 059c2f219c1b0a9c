import { expect, test } from "vitest";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { RULES } from "../../src/rules/index.js";
import { partsOf } from "../../src/run/plan.js";
import * as t from "../support/traces.js";

function played(client, scenario, steps, standsFor = undefined) {
  const name = client === "desktop" ? scenario : `${scenario}@${client}`;
  const judge = new TraceJudge(name, { ...t.headerOf(client), scenario, standsFor }, RULES, {});
  for (const event of t.eventsOf([t.openedBy(client), steps, t.TURN, t.END])) judge.push(event);
  judge.finish();
  return judge.result();
}
const judged = (...traces) => reportOf(traces, RULES, {});
const whose = ({ findings }, id) => findings.filter(({ rule }) => rule === id).map(({ clients }) => clients);
const verdicts = ({ clients }) => clients.map(({ verdict }) => verdict);
const NOISE = t.raw("Starting");
const UNANNOUNCED = [t.prompt(), t.toolUpdate({ status: "completed" }), t.stop()];

test("a finding that all clients share is shown once, and names none", () => {
  const report = judged(played("desktop", "a", NOISE), played("zed", "a", NOISE));
  expect([whose(report, "transport/stdout-json"), verdicts(report)]).toEqual([[undefined], ["fail", "fail"]]);
});

test("another names its clients, and fails only those", () => {
  const report = judged(played("desktop", "a", []), played("zed", "a", NOISE));
  expect([whose(report, "transport/stdout-json"), verdicts(report)]).toEqual([[["zed"]], ["pass", "fail"]]);
  expect(report.verdict).toBe("fail");
});

test("a client shares a fault of a scenario that it left to another, unless it saw otherwise itself", () => {
  const left = played("desktop", "b", NOISE, ["zed", "acpx"]);
  const report = judged(played("desktop", "a", NOISE, ["zed"]), left, played("zed", "c", []), played("acpx", "a", []));
  expect(whose(report, "transport/stdout-json")).toEqual([["desktop", "zed"]]);
});

test("Desktop's own limits, and what one client drops, hold for no other", () => {
  const modes = { currentModeId: "a", availableModes: ["a", "b"].map((id) => ({ id, name: id })) };
  const asDesktop = played("desktop", "a", t.newSession({ sessionId: "s2", modes }), ["zed"]);
  expect(whose(judged(asDesktop, played("zed", "b", [])), "desktop/no-modes")).toEqual([["desktop"]]);
  const report = judged(played("zed", "a", UNANNOUNCED, ["jetbrains"]), played("jetbrains", "b", []));
  expect([whose(report, "client/drops"), whose(report, "tool/announced")]).toEqual([[["zed"]], [undefined]]);
});

test("the first client plays all, and stands for those that leave a scenario to it", () => {
  const scenarios = [
    { id: "plain" },
    { id: "varies", variesWith: "client" },
    { id: "runs", variesWith: "terminal" },
    { id: "habit", isFor: ({ name }) => name === "jetbrains" },
  ];
  const plan = (choice) =>
    partsOf(scenarios, choice).map(({ client, scenarios: own, standsFor }) => [
      client,
      ...own.map((scenario) => [scenario.id, ...standsFor(scenario)].join(" ")),
    ]);
  expect(plan({ client: ["desktop", "zed", "jetbrains"] })).toEqual([
    ["desktop", "plain zed jetbrains", "varies", "runs jetbrains"],
    ["zed", "varies", "runs"],
    ["jetbrains", "varies", "habit"],
  ]);
  expect(plan({ client: "zed" })).toEqual([["zed", "plain", "varies", "runs"]]);
});
