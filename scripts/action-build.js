// The GitHub action's first step. It runs before anything is installed, and on whatever Node the job has.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

function stop(exitCode, message) {
  console.error(`acp-check: ${message}`);
  process.exit(exitCode);
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  stop(
    2,
    `This job has Node ${process.versions.node}, and acp-check needs 20.19, or 22.12 or later. Add actions/setup-node before this step.`,
  );
}

// The build is asked for by name, since a job may have turned off npm's install scripts.
const BUILD = "npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund && npm run build";
try {
  if (!existsSync("dist/index.d.ts")) execSync(BUILD, { stdio: "inherit" });
} catch {
  stop(4, "It could not be built, so the agent was not checked. npm's output above says why.");
}
