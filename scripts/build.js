import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { builtInSteps } from "./built-in-steps.js";
import { ruleExamples } from "./examples.js";
import { licencesOf } from "./licences.js";
import { optionSchemas } from "./option-schemas.js";
import { protocolWords } from "./schemas.js";
import { agentMessageShapes } from "./shapes.js";
import { ownValidator, protocolValidators } from "./validators.js";
import { buildViewer } from "./viewer.js";

rmSync("dist", { recursive: true, force: true });

// Bundled because loading some two hundred small modules would double the time to the agent's spawn.
// The package's dependencies stay outside, so that users can audit and patch them.
// The library for certificates is the exception: unbundled, it would add a quarter of a second to each run.
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const { output } = await build({
  platform: "node",
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  input: {
    index: "./src/index.ts",
    cli: "./src/cli/main.ts",
    suites: "./suites/index.ts",
    "mcp-server": "./src/machine/mcp/stdio-main.ts",
    "own-package-hook": "./src/cli/own-package-hook.ts",
    reaper: "./src/machine/agent/reaper-main.ts",
    "sample-agent": "./fixtures/sample-agent/main.ts",
    "faulty-agent": "./fixtures/faults/main.ts",
    faults: "./fixtures/faults/index.ts",
  },
  output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js" },
});
writeFileSync("dist/LICENSES.txt", licencesOf(output));

// A run starts this some two hundred times, and CommonJS starts a quarter faster.
await build({ platform: "node", input: "./src/machine/job-main.ts", output: { file: "dist/job.cjs", format: "cjs" } });
await build({
  platform: "node",
  input: "./src/model/gateway/preload-main.ts",
  output: { file: "dist/gateway-preload.cjs", format: "cjs" },
});
copyFileSync("src/model/gateway/sitecustomize.py", "dist/sitecustomize.py");

await buildViewer();

for (const version of [1, 2]) {
  writeFileSync(`dist/validators-v${version}.cjs`, protocolValidators(version));
  writeFileSync(`dist/shapes-v${version}.json`, JSON.stringify(agentMessageShapes(version)));
}
writeFileSync("dist/protocol-words.json", JSON.stringify(protocolWords()));
writeFileSync("dist/scenarios.json", JSON.stringify(builtInSteps()));
const [config, scenario, baseline, trace] = ["", ".scenario", ".baseline", ".trace"].map((kind) =>
  JSON.parse(readFileSync(`acp-check${kind}.schema.json`, "utf8")),
);
for (const [name, schema] of Object.entries({ ...optionSchemas(config, scenario, baseline), baseline, trace }))
  writeFileSync(`dist/${name}-validator.cjs`, ownValidator(schema));
writeFileSync("dist/scenario-validator.cjs", ownValidator(scenario, { allErrors: true }));
writeFileSync("dist/examples.json", JSON.stringify(await ruleExamples()));
