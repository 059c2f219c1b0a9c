// The first four real agents get the whole suite from their command alone.
import assert from "node:assert/strict";
import { AGENTS, checkRealAgent, commandOf } from "./agents.js";

const FLAGS = { codex: ["--auth-method", "api-key"] };

for (const name of AGENTS) {
  const { report, screen, seconds } = checkRealAgent(name, [...(FLAGS[name] ?? []), "--", ...commandOf(name)]);
  console.log(`\n==== ${name}: ${seconds.toFixed(0)} s\n${screen}`);
  assert.ok(report.conclusive, `${name}: the run is conclusive`);
  const endings = report.stopReasons.map(({ modelEnding }) => modelEnding);
  for (const ending of ["text", "max-tokens", "refusal"]) assert.ok(endings.includes(ending), `${name}: ${ending}`);
  assert.ok(report.cancelMap.points.filter(({ outcome }) => outcome).length >= 25, `${name}: the sweep's trials`);
}
