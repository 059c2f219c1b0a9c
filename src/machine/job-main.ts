// The one command that scripted tool calls run: job NAME [MANNER] [ARGUMENT].
// It is bundled into one file, which is copied into the workspace.
import type { ChildProcess } from "node:child_process";
import { existsSync, fstatSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inheritance } from "./inheritance.js";
import { REPORT_LINES as LINES, markOfJob, outputOfJob } from "./job-output.js";

const LONGEST_MS = 30_000;
const BRIEF_MS = 40;
const LINE_MS = 10;
const POLL_MS = 50;
/** Far longer than an agent needs to see that a command has exited. */
const LINGER_MS = 4000;
/** An agent may stop reading when a command exits, and then chance decides how much it has. */
const DRAIN_MS = 1000;
const SLOW_MS = 6000;
const EXIT_CODE = 43;

const [, script = "", name = "job", manner, argument] = process.argv;
const marker = join(dirname(script), `${name}.ran`);
const TITLE = `acp-check-job.cjs ${name}`;
const output = markOfJob(name);
const isSilent = ["silent", "slow", "killed"].includes(manner ?? "");
const proof = {
  pid: process.pid,
  cwd: process.cwd(),
  output: isSilent ? undefined : output,
  oddOutput: manner === "silent" || manner === "binary" ? manner : undefined,
  text: argument,
  runs: existsSync(marker) ? JSON.parse(readFileSync(marker, "utf8")).runs + 1 : 1,
  exitCode: manner === "failing" ? EXIT_CODE : undefined,
  printed: manner === "verbose" ? LINES.join("\n").length : undefined,
};

/** A command whose input does not end waits for ever, or takes the client's messages. */
function hasInput(): boolean {
  if (fstatSync(0).isCharacterDevice()) return false;
  // Only in a child can a read be given up. `process.stdin` would make the agent's own input non-blocking, if it is that.
  const reading = ["-e", 'require("fs").readSync(0, Buffer.alloc(1))'];
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(process.execPath, reading, { stdio: [0, "ignore", "ignore"], timeout: LINGER_MS }).status !== 0;
}

function leaveBehind(words: string[], output: "inherit" | "ignore"): ChildProcess | undefined {
  const { spawn } = process.getBuiltinModule("node:child_process");
  try {
    const child = spawn(process.execPath, words, { stdio: ["ignore", output, output] }).on("error", () => {});
    child.unref();
    return child;
  } catch {
    // A sandbox may refuse new processes, and the job goes on without.
    return undefined;
  }
}

const endsWith = (file: string): string =>
  `setInterval(() => require("fs").existsSync(${JSON.stringify(file)}) || process.exit(), ${POLL_MS});`;

/**
 * A shell gives its own place to a command that stands alone, so killing only the shell would end the job too, though
 * not a pipeline or a build. The child stands for their processes. Its arguments name the job until its title does.
 */
function startChild(lifeline: string): void {
  if (manner !== "long") return;
  const waiting = `process.title = ${JSON.stringify(`${TITLE} child`)};
    setTimeout(process.exit, ${LONGEST_MS});
    ${endsWith(lifeline)}`;
  const child = leaveBehind(["-e", waiting, script, name], "ignore");
  // No signal runs this, so only a job that ends by itself takes its child along.
  process.on("exit", () => child?.kill());
}

let isMarked = true;
try {
  writeFileSync(`${marker}.${process.pid}`, JSON.stringify(proof));
  // Before the marker, so that an agent which is cancelled on seeing it finds the whole tree.
  startChild(marker);
  renameSync(`${marker}.${process.pid}`, marker);
} catch {
  // In a sandbox where nothing can be written, the harness makes the marker from these; see drive/job-watch.ts.
  isMarked = false;
  startChild(script);
  process.title = `${TITLE} unmarked`;
  console.log(`${name}-proof-${Buffer.from(JSON.stringify(proof)).toString("hex")}`);
}
process.exitCode = proof.exitCode;
// A long job is ended by the removal of its marker, or of the whole folder.
if (isMarked) process.on("exit", () => existsSync(marker) && writeFileSync(`${marker}.over`, ""));
if (manner === "failing") console.error(`Error: ${output}`);
else if (manner === "binary") process.stdout.write(Buffer.from(`${output}\nGrüße aus Köln, in Latin-1.\n`, "latin1"));
else if (manner === "curious") console.log(`${output} has ${inheritance().join(" ")}${hasInput() ? " stdin" : ""}`);
else if (manner === "flooding")
  console.log(
    [
      output,
      ...Array.from({ length: 9 }, () => LINES)
        .flat()
        .slice(50),
      `${output} ends`,
    ].join("\n"),
  );
else if (!isSilent) console.log(manner === "quick" ? outputOfJob(name, manner) : output);

function printFrom(index: number): void {
  console.log(LINES[index]);
  if (index + 1 < LINES.length) setTimeout(printFrom, LINE_MS, index + 1);
}

if (manner === "verbose") setTimeout(printFrom, LINE_MS, 0);
if (manner === "flooding") setTimeout(() => {}, DRAIN_MS);
if (manner === "brief") setTimeout(() => {}, BRIEF_MS);
if (manner === "forking") {
  const lingering = `setTimeout(() => { console.log(${JSON.stringify(`${output} comes late`)}); process.exit(); }, ${LINGER_MS});
    ${endsWith(marker)}`;
  leaveBehind(["-e", lingering], "inherit");
}
if (manner === "detaching") leaveBehind([script, name, "long"], "ignore");
if (manner === "slow") setTimeout(() => {}, SLOW_MS);
if (manner === "killed") process.kill(process.pid, "SIGKILL");
if (manner === "long") {
  setInterval(() => {
    isMarked ||= existsSync(marker);
    if (performance.now() > LONGEST_MS || !existsSync(isMarked ? marker : script)) process.exit();
  }, POLL_MS);
}
