import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { lineReader } from "../../protocol/line-reader.js";
import type { Reading } from "../../protocol/message.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { clip } from "../../support/text.js";
import { comesTrue, Latch, settlesWithin } from "../../support/wait.js";
import { StderrCapture, WireCapture } from "../../trace/capture.js";
import type { Emit, FootprintFacts, WireEvent } from "../../trace/events.js";
import { SYSTEM } from "../system/index.js";
import type { ProcessEntry } from "../system/system.js";
import { footprintOf } from "./footprint.js";
import type { Launch } from "./launch.js";
import { cleanUpByExit } from "./leftovers.js";
import { DRAIN_MS, type MarkedChild, spawnMarked } from "./marked-spawn.js";
import { ProcessTree, type TreeIdentity } from "./process-tree.js";

export type Outgoing = Pick<WireEvent, "line" | "probe" | "moment" | "point" | "crowded">;

const EXIT_AFTER_STDOUT_MS = 1000;
const TERM_GRACE_MS = 1000;
const ORPHAN_GRACE_MS = 5000;
const START_PRECISION_MS = 20;
const SPLIT_GAP_MS = 100;
const MEMBERS_FRESH_MS = 300;

/** One running agent: its pipes as trace events, and its end. */
export class SpawnedAgent {
  /** Nothing more will come from it. */
  readonly gone = new Latch();
  readonly exited = new Latch();
  onLine: (reading: Reading) => void = () => {};
  private readonly stdout: WireCapture;
  private readonly stderr: StderrCapture;
  private readonly tree: ProcessTree;
  private readonly killAll: () => void;
  private readonly spawnedAt = performance.now();
  private inputOpen = true;
  private isHeard = true;
  private rootAlive = true;

  static start(launch: Launch, emit: Emit, onSpawn: () => void): Promise<SpawnedAgent> {
    return spawnMarked(launch, (child, marks) => {
      onSpawn();
      return new SpawnedAgent(child, marks, emit);
    });
  }

  private constructor(
    private readonly child: MarkedChild,
    marks: TreeIdentity,
    private readonly emit: Emit,
  ) {
    this.tree = new ProcessTree(marks);
    this.killAll = cleanUpByExit(marks, () => this.tree.kill());
    this.stderr = new StderrCapture(emit);
    const read = lineReader();
    this.stdout = new WireCapture(
      "agent",
      (event, at) => {
        const reading = read(event.line);
        emit(event, at, reading);
        this.onLine(reading);
      },
      (message) => emit({ event: "limit", message }),
    );
    child.stdout.on("data", (chunk: Buffer) => this.stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => this.stderr.push(chunk));
    // A broken pipe shows as an exit or as a missing reply.
    child.stdin.on("error", () => {});
    const [stdoutClosed, stderrClosed] = [child.stdout, child.stderr].map((pipe) =>
      once(pipe, "close").catch(() => {}),
    );
    void stdoutClosed?.then(() => this.noticeClosedStdout());
    child.once("exit", (code, signal) => void this.noticeExit(code, signal, Promise.all([stdoutClosed, stderrClosed])));
  }

  get stderrBytes(): number {
    return this.stderr.bytes;
  }

  /** Sends lines in one write. */
  send(...lines: Outgoing[]): void {
    if (!this.inputOpen || this.gone.isOpen) return;
    const at = performance.now();
    this.child.stdin.write(lines.map(({ line }) => `${line}\n`).join(""));
    for (const line of lines) this.emit({ from: "client", ...line }, at);
    if (this.child.stdin.writableLength > LIMITS.unreadInputBytes) {
      const message = `The agent left more than the limit of ${showBytes(LIMITS.unreadInputBytes)} of its input unread.`;
      this.emit({ event: "limit", message });
    }
  }

  /** Holds back all that is sent during these steps, so that the agent reads it at once. */
  async inOneWrite<Result>(steps: () => Promise<Result>): Promise<Result> {
    this.child.stdin.cork();
    return steps().finally(() => this.child.stdin.uncork());
  }

  /** Sends one line in three writes, the first ending inside a character if the line has one that is not ASCII. */
  async sendSplit(outgoing: Outgoing): Promise<void> {
    const bytes = Buffer.from(outgoing.line);
    const cut = bytes.findIndex((byte) => byte > 0x7f) + 1 || bytes.length >> 1;
    this.emit({ from: "client", ...outgoing, split: true });
    for (const part of [bytes.subarray(0, cut), bytes.subarray(cut), "\n"]) {
      this.child.stdin.write(part);
      await pause(SPLIT_GAP_MS);
    }
  }

  /** Records output that is still waiting for its newline. A line that a live agent is busy writing is left alone. */
  flush(stillMs = 0): void {
    this.stdout.flush(stillMs);
    this.stderr.flush();
  }

  closeInput(): void {
    if (!this.inputOpen || this.gone.isOpen) return;
    this.inputOpen = false;
    // Children are easiest to find while their parent lives.
    this.tree.members();
    this.emit({ event: "stdin-closed" });
    this.child.stdin.end();
  }

  /** Stops reading its stdout, as a client does that has crashed. Its next write fails. */
  closeOutput(): void {
    this.isHeard = false;
    this.child.stdout.destroy();
  }

  /** Signals the agent alone, and none of what it started. */
  signal(signal: NodeJS.Signals): void {
    if (!this.rootAlive) return;
    // Children are easiest to find while their parent lives.
    this.tree.members();
    this.emit({ event: "kill", signal });
    SYSTEM.signal(this.child.pid as number, signal);
  }

  /** Kills it with all that it started, and gives it no time for anything. */
  killAtOnce(): void {
    if (this.rootAlive) this.emit({ event: "kill", signal: "SIGKILL" });
    this.tree.kill();
  }

  /** Gives a function that lists the TCP addresses which it and its descendants have open, where the system shows that. */
  watchPeers(): () => string[] {
    let [pids, listedAt] = [[] as number[], Number.NEGATIVE_INFINITY];
    return () => {
      if (!SYSTEM.peersOf) return [];
      if (performance.now() - listedAt > MEMBERS_FRESH_MS)
        [pids, listedAt] = [this.tree.members().map(({ pid }) => pid), performance.now()];
      return SYSTEM.peersOf(pids);
    };
  }

  /** What it and its descendants hold now. Nothing once it has gone, or where a look would take long. */
  footprint(withSockets: boolean): FootprintFacts {
    return this.rootAlive && SYSTEM.listsQuickly ? footprintOf(this.tree.members(), withSockets) : {};
  }

  /** The CPU time that it and its descendants have used, where the system shows that. */
  cpuMs(): number | undefined {
    return SYSTEM.cpuOf?.(this.tree.members().map(({ pid }) => pid));
  }

  /** Its descendants that began after this time. */
  descendantsSince(time: number): ProcessEntry[] {
    const { root } = this.tree.marks;
    const since = (root?.startedAt ?? 0) + (time - this.spawnedAt - START_PRECISION_MS) / (SYSTEM.tickMs ?? 1);
    return this.tree.members().filter(({ pid, startedAt }) => pid !== root?.pid && startedAt >= since);
  }

  /** The commands of those that have none of their own, newest first. */
  startedSince(time: number): string[] | undefined {
    const members = this.descendantsSince(time);
    const parents = new Set(members.map(({ parent }) => parent));
    const commands = members
      .filter(({ pid }) => !parents.has(pid))
      .sort((a, b) => b.startedAt - a.startedAt)
      .slice(0, 3)
      .map((member) => clip(member.command()));
    return commands.length > 0 ? commands : undefined;
  }

  /** The commands of its descendants that outlive it by more than a grace period. */
  async orphans(): Promise<{ commands: string[]; partial?: boolean }> {
    let members: ProcessEntry[] = [];
    const areGone = (): boolean => {
      // One that has gone may have started another.
      if (!members.some(SYSTEM.isAlive)) members = this.tree.members();
      return members.length === 0;
    };
    await comesTrue(areGone, ORPHAN_GRACE_MS, 50);
    const left = members.filter(SYSTEM.isAlive);
    return {
      commands: left.slice(0, 10).map((member) => clip(member.command())),
      partial: this.tree.marks.brand === undefined || undefined,
    };
  }

  /** Ends the agent and all that it started. */
  async destroy(): Promise<void> {
    if (this.rootAlive) {
      this.inputOpen = false;
      this.emit({ event: "kill", signal: "SIGTERM" });
      this.tree.signal("SIGTERM");
      if (!(await settlesWithin(this.exited.opened, TERM_GRACE_MS))) this.emit({ event: "kill", signal: "SIGKILL" });
    }
    this.killAll();
    await settlesWithin(this.exited.opened, TERM_GRACE_MS);
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
    this.gone.open();
  }

  private async noticeClosedStdout(): Promise<void> {
    if (await settlesWithin(this.exited.opened, EXIT_AFTER_STDOUT_MS)) return;
    if (!this.inputOpen || !this.isHeard) return;
    this.flush();
    this.emit({ event: "stdout-closed" });
    this.gone.open();
  }

  private async noticeExit(code: number | null, signal: string | null, drained: Promise<unknown>): Promise<void> {
    this.rootAlive = false;
    await settlesWithin(drained, DRAIN_MS);
    this.flush();
    this.emit({ event: "exit", code: code ?? undefined, signal: signal ?? undefined, stderrBytes: this.stderr.bytes });
    this.exited.open();
    this.gone.open();
  }
}
