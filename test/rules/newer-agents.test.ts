// An agent that is built on a later release of the protocol than the one that judges it.
import { expect, test } from "vitest";
import { ERROR } from "../../src/protocol/jsonrpc.js";
import { shapeOfErrorCode } from "../../src/protocol/shapes.js";
import { schemaRelease } from "../../src/support/package.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";

const notifies = (method) => t.says({ method, params: {} });
const fails = (code) => [t.request("_own/ping"), t.error(code)];
const gist = ({ severity, rule }) => `${severity} ${rule}`;

test.each([
  ["a method", [t.PLAIN, notifies("weather/changed")], "warning schema/unknown-method"],
  ["a method in v2", [v2.PLAIN, notifies("weather/changed")], "warning schema/unknown-method"],
  ["a misspelt method in v2", [v2.PLAIN, notifies("session/updates")], "error schema/unknown-method"],
  ["an unstable method in v2", [v2.PLAIN, notifies("quota/status_update")], "note schema/unknown-method"],
  ["a capability", [t.opened({ weather: {} }), t.TURN], "warning schema/unknown-field"],
  ["an unstable capability", [t.opened({ quota: {} }), t.TURN], "note schema/unknown-field"],
  ["an error code", [t.PLAIN, fails(-32005)], "warning jsonrpc/reserved-code"],
  ["an unstable error code", [t.PLAIN, fails(-32003)], "note jsonrpc/reserved-code"],
  ["an unstable error code in v2", [v2.PLAIN, fails(-32004)], "note jsonrpc/reserved-code"],
  ["a kind of update, which v1 has no room for", [t.PLAIN, t.update("weather_update")], "error schema/valid"],
  ["a kind of update in v2", [v2.PLAIN, t.update("weather_update")], "warning schema/open-enum"],
  ["a misspelt kind of update in v2", [v2.PLAIN, t.update("state_updates")], "error schema/open-enum"],
])("the finding for %s names the release that judged it", (_, trace, expected) => {
  const { findings } = t.judge(trace);
  expect(findings.map(gist)).toEqual([expected]);
  expect(findings[0].message).toContain(schemaRelease());
  expect(findings[0].message).toContain("newer release");
});

test("a method of v1 is an error in v2, and no release to come excuses it", () => {
  const findings = t.judge([v2.PLAIN, t.asks("terminal/create")]).findings;
  const finding = findings.find(({ rule }) => rule === "schema/unknown-method");
  expect(finding).toMatchObject({ severity: "error", message: 'Only v1 has the request "terminal/create".' });
});

test("what is stable gets no finding", () => {
  const speed = { id: "speed", name: "Speed", category: "speed", type: "select", currentValue: "a" };
  const trace = [
    t.opened(
      { auth: { status: {} }, sessionCapabilities: { title: {} } },
      { configOptions: [{ ...speed, options: [{ value: "a", name: "A" }] }] },
    ),
    t.says({ method: "auth/status_update", params: { state: "authenticated" } }),
    t.TURN,
  ];
  expect(t.judge(trace).findings).toEqual([]);
});

test.each([-32003, -32004])("a prompt that fails with %i is not held against the agent, whatever its words", (code) => {
  const trace = [t.PLAIN, t.prompt(), t.error(code, "Come back tomorrow")];
  const report = t.judge(trace, { ...t.SCENARIO, scriptedModel: true });
  expect([t.faultsOf(report), report.verdict]).toEqual([[], "inconclusive"]);
});

test("each error code that the harness has a name for is in a schema", () =>
  expect(Object.values(ERROR).filter((code) => !shapeOfErrorCode(code, 2))).toEqual([]));
