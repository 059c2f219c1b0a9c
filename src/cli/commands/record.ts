import { once } from "node:events";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { startFailure } from "../../agent/launch.js";
import { settlesWithin } from "../../support/wait.js";
import { StderrCapture, WireCapture } from "../../trace/capture.js";
import { LiveTrace } from "../../trace/live.js";

const FORWARDED: NodeJS.Signals[] =
  process.platform === "win32" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
const DRAIN_MS = 200;

/** Sits between a client and an agent, and changes nothing that passes. */
export async function recordCommand(command: string[], out: string): Promise<number> {
  const [program = "", ...args] = command;
  const child = execa(program, args, { buffer: false, reject: false, cleanup: false, forceKillAfterDelay: false });
  if (child.pid === undefined) throw startFailure({ command, folder: ".", env: {} }, await child);
  const trace = new LiveTrace(out, (problem) => process.stderr.write(`acp-check: recording has stopped: ${problem}\n`));
  const { emit } = trace;
  emit({ event: "spawn" });
  const onLimit = (message: string): void => emit({ event: "limit", message });
  const captures = {
    client: new WireCapture("client", emit, onLimit),
    agent: new WireCapture("agent", emit, onLimit),
    stderr: new StderrCapture(emit),
  };

  let chunks = 0;
  const relay = (
    from: Readable,
    to: NodeJS.WritableStream,
    capture: { push(chunk: Buffer): void },
    end: boolean,
  ): void => {
    // Saved before it is passed on, so that whatever the other side has seen is in the trace.
    from.on("data", (chunk: Buffer) => {
      chunks++;
      capture.push(chunk);
      trace.save();
    });
    from.pipe(to, { end });
    to.on("error", () => from.destroy());
  };
  relay(process.stdin, child.stdin, captures.client, true);
  relay(child.stdout, process.stdout, captures.agent, false);
  relay(child.stderr, process.stderr, captures.stderr, false);
  process.stdin.prependOnceListener("end", () => {
    captures.client.flush();
    emit({ event: "stdin-closed" });
    trace.save();
  });
  const forward = (signal: NodeJS.Signals): void => {
    emit({ event: "kill", signal });
    trace.save();
    child.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);

  const drained = Promise.all([child.stdout, child.stderr].map((pipe) => once(pipe, "close").catch(() => {})));
  const [code, signal] = await once(child, "exit");
  // A grandchild may hold the pipes for ever, so they are read only for as long as something is moving.
  for (let seen = -1; seen !== chunks || process.stdout.writableNeedDrain; ) {
    seen = chunks;
    if (await settlesWithin(drained, DRAIN_MS)) break;
  }
  captures.agent.flush();
  captures.stderr.flush();
  emit({ event: "exit", code: code ?? undefined, signal: signal ?? undefined, stderrBytes: captures.stderr.bytes });
  trace.save();
  if (!signal) return code;
  await new Promise((resolve) => process.stdout.write("", resolve));
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  return 128 + constants.signals[signal as NodeJS.Signals];
}
