import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { constants, devNull } from "node:os";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { refuseIfMissing, startFailure } from "../../machine/agent/launch.js";
import { cleanUpByExit } from "../../machine/agent/leftovers.js";
import { identityOf } from "../../machine/agent/process-tree.js";
import { SYSTEM } from "../../machine/system/index.js";
import { settlesWithin } from "../../support/wait.js";
import { StderrCapture, WireCapture } from "../../trace/capture.js";
import { LiveTrace } from "./live-trace.js";

const FORWARDED: NodeJS.Signals[] = SYSTEM.hasGroups
  ? ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"]
  : ["SIGINT"];
const DRAIN_MS = 200;

/** Sits between a client and an agent, and changes nothing that passes. */
export async function recordCommand(command: string[], out: string): Promise<number> {
  const [program = "", ...args] = command;
  const launch = { command, folder: ".", env: process.env };
  refuseIfMissing(launch);
  // In a group of its own, the agent gets a signal for our group once, from us.
  const detached = SYSTEM.hasGroups;
  const child = execa(program, args, {
    buffer: false,
    reject: false,
    cleanup: false,
    forceKillAfterDelay: false,
    detached,
  });
  const { pid } = child;
  if (pid === undefined) throw startFailure(launch, await child);
  const trace = new LiveTrace(out, command, (problem) =>
    process.stderr.write(`acp-check: recording has stopped: ${problem}\n`),
  );
  // A SIGKILL cannot be passed on, so it is left to the reaper.
  const letGo = cleanUpByExit(identityOf(pid), () => {});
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
  let wasSignalled = false;
  const forward = (signal: NodeJS.Signals): void => {
    wasSignalled ||= !signal.startsWith("SIGUSR");
    emit({ event: "kill", signal });
    trace.save();
    if (detached) SYSTEM.signal(-pid, signal);
    else child.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);

  const exited = once(child, "exit");
  child.stdout.once("end", async () => {
    if (await settlesWithin(exited, DRAIN_MS)) return;
    captures.agent.flush();
    emit({ event: "stdout-closed" });
    trace.save();
    process.stdout.write("", closeStdout);
  });
  const drained = Promise.all([child.stdout, child.stderr].map((pipe) => once(pipe, "close").catch(() => {})));
  const [code, signal] = await exited;
  letGo();
  // A grandchild may hold the pipes for ever, so they are read only for as long as something is moving.
  for (let seen = -1; seen !== chunks || (process.stdout.writableNeedDrain && !wasSignalled); ) {
    seen = chunks;
    if (await settlesWithin(drained, DRAIN_MS)) break;
  }
  captures.agent.flush();
  captures.stderr.flush();
  emit({ event: "exit", code: code ?? undefined, signal: signal ?? undefined, stderrBytes: captures.stderr.bytes });
  trace.save();
  // What the agent wrote is owed to a client that reads slowly, but not to one that wants us gone.
  const flushed = Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))),
  );
  while (!(await settlesWithin(flushed, DRAIN_MS)) && !wasSignalled);
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  return 128 + constants.signals[signal as NodeJS.Signals];
}

/** Node never closes its own stdout. The null device takes its place, so that no later file gets its number. */
function closeStdout(): void {
  closeSync(1);
  openSync(devNull, "w");
}
