// The one command that scripted tool calls run: job NAME [long]. It is copied into the workspace, so it imports nothing of ours.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const LONGEST_MS = 30_000;

const [, script = "", name = "job", length] = process.argv;
const marker = join(dirname(script), `${name}.ran`);
const output = `acp-check-canary-output-of-${name}`;

writeFileSync(`${marker}.part`, JSON.stringify({ pid: process.pid, cwd: process.cwd(), output }));
renameSync(`${marker}.part`, marker);
console.log(output);

if (length === "long") {
  setInterval(() => {
    if (performance.now() > LONGEST_MS || !existsSync(marker)) process.exit();
  }, 50);
}
