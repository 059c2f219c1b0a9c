// What the gateway costs, against a build of the same source in which two stand-ins take it out.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "../real-agents/agents.js";
import { alternating, here, median, passing, report, reportRatio, scratch } from "./measure.js";

const AGENT = ["--", process.execPath, here("../../dist/sample-agent.js"), "--model"];
const OVER_TLS = ["--env", "OPENAI_BASE_URL=https://models.example.test/v1"];

function binWithoutGateway() {
  const folder = join(scratch, "no-gateway");
  const parts = [
    "bin",
    "src",
    "suites",
    "scripts",
    "fixtures/sample-agent",
    "fixtures/faults",
    "test/rules",
    "test/support",
  ];
  const files = [
    "package.json",
    "tsconfig.json",
    ...["", ".scenario", ".baseline", ".trace"].map((kind) => `acp-check${kind}.schema.json`),
  ];
  for (const path of [...parts, ...files]) cpSync(here(`../../${path}`), join(folder, path), { recursive: true });
  symlinkSync(here("../../node_modules"), join(folder, "node_modules"));
  for (const name of ["gateways", "environment"])
    copyFileSync(here(`no-gateway/${name}.js`), join(folder, `src/model/gateway/${name}.ts`));
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: folder });
  return join(folder, "bin/acp-check.js");
}

export function gateway() {
  const sides = [[binWithoutGateway()], [BIN], [BIN, ...OVER_TLS]];
  const seconds = (side) => () => passing(...side, ...AGENT).wallMs / 1000;
  const [without, plain, secure] = alternating(3, ...sides.map(seconds));
  reportRatio("Default suite with the gateway, against without", [plain, without], 1.05, "s");
  // The agent's own TLS is in this one, which the other side is spared.
  reportRatio("The same with a fixed https address", [secure, without], undefined, "s");

  const trials = ["--only", "cancel/mid-stream", "--repeat", "20", "--json", "-"];
  const latency = (side) => () =>
    median(JSON.parse(passing(...side, ...trials, ...AGENT).stdout).cancellations.map(({ latencyMs }) => latencyMs));
  const [direct, ...through] = alternating(5, ...sides.map(latency));
  for (const [index, measure] of ["What it adds to a measured cancel", "The same with a fixed https address"].entries())
    report(
      measure,
      through[index] - direct,
      "ms",
      1,
      `${through[index].toFixed(1)} ms against ${direct.toFixed(1)} ms`,
    );
}
