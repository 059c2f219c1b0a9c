// Passes everything between a client and an agent, but for one moment of the whole run:
// meddler.js COUNTER-FOLDER prompt|reply N kill|swallow|silence|error COMMAND...
import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [, , folder, counted, nth, action, program, ...args] = process.argv;
const agent = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
agent.on("exit", (code) => process.stdout.write("", () => process.exit(code ?? 1)));
agent.stdin.on("error", () => {});
let isSilent = false;

/** The run's processes share the count, and making a folder is the one step that only one of them can take. */
function isNth() {
  for (let number = readdirSync(folder).length + 1; number <= Number(nth); number++) {
    try {
      mkdirSync(join(folder, String(number)));
      if (number === Number(nth)) writeFileSync(join(folder, "done"), "");
      return number === Number(nth);
    } catch {
      // Another process was quicker.
    }
  }
  return false;
}

function relay(from, to, isCounted) {
  return createInterface({ input: from }).on("line", (line) => {
    if (isSilent) return;
    if (!isCounted(line) || !isNth()) return to.write(`${line}\n`);
    if (action === "kill") agent.kill("SIGKILL");
    if (action === "error")
      process.stdout.write(
        `${JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, error: { code: -32603, message: "Broken" } })}\n`,
      );
    isSilent = action === "silence" || action === "kill";
  });
}

relay(process.stdin, agent.stdin, (line) => counted === "prompt" && line.includes('"method":"session/prompt"')).on(
  "close",
  () => agent.stdin.end(),
);
relay(
  agent.stdout,
  process.stdout,
  (line) => counted === "reply" && /^\{"jsonrpc":"2.0","id":[^,]+,"result"/.test(line),
);
