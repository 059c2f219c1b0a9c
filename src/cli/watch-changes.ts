import { statSync, watchFile } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { watch as watchPaths } from "chokidar";
import { isInside } from "../client/services/files.js";
import type { Choices } from "./config.js";

/** A build writes several files; the run waits until they have all been still for this long. */
const SETTLE_MS = 400;
/** An eager run waits only this long. If the build then goes on, it is dropped for one that waits in full. */
const EAGER_MS = 30;
const POLL_MS = 200;

function stateOf(path: string): string | undefined {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

/**
 * Says when the agent has changed. During a run, a change inside a watched folder may be the agent's own doing, such
 * as a log. It earns one more run; if things change during that one too, they are taken for the agent's output.
 */
export class AgentChanges {
  private timer: NodeJS.Timeout | undefined;
  private duringRun: Set<string> | undefined;
  private duringLastRun = new Set<string>();
  private readonly agentsOwn = new Set<string>();
  /** What each path was like at its last change, of which both the watch and the poll may tell. */
  private readonly states = new Map<string, string>();
  private changedAt = Number.NEGATIVE_INFINITY;
  private beganEagerly = false;

  constructor(
    private readonly paths: string[],
    private readonly onChange: () => void,
    /** With this, runs begin eagerly. It must drop the one under way, and begin none before the next `onChange`. */
    private readonly onFalseStart?: () => void,
  ) {}

  async listen({ json, junit, html, traceDir, baseline, snapshot }: Choices): Promise<void> {
    const { paths } = this;
    const outputs = [json, junit, html, traceDir, baseline, snapshot].flatMap((path) => (path ? resolve(path) : []));
    const isNoise = (path: string): boolean =>
      /[\\/](node_modules|\.git|__pycache__)$|\.\d+\.tmp$/.test(path) ||
      outputs.some((output) => isInside(output, path));
    const ignored = (path: string): boolean => isNoise(path) && !paths.some((watched) => isInside(path, watched));
    const watcher = watchPaths(paths, { ignoreInitial: true, ignored }).on("all", (_, path) => this.changed(path));
    // A clean build removes the folder and the watch with it, so each path is also polled for coming back.
    for (const path of paths) {
      watchFile(path, { interval: POLL_MS }, (now, before) => {
        if (now.isDirectory() && now.birthtimeMs === before.birthtimeMs && now.ino === before.ino) return;
        if (now.isDirectory()) watcher.add(path);
        this.changed(path);
      });
    }
    await new Promise<void>((ready) => watcher.once("ready", ready));
  }

  runStarted(): void {
    this.duringRun = new Set();
  }

  /** Returns the files that changed, but start no run, since they are taken for the agent's output. */
  async runEnded(wasDropped = false): Promise<string[]> {
    if (wasDropped) {
      this.duringRun = undefined;
      return [];
    }
    // News of the agent's last writes is still on its way.
    await pause(SETTLE_MS);
    const changed = [...(this.duringRun ?? [])].filter((path) => !this.agentsOwn.has(path));
    const isSecondTime = this.duringLastRun.size > 0;
    for (const path of changed) if (this.duringLastRun.has(path)) this.agentsOwn.add(path);
    this.duringRun = undefined;
    this.duringLastRun = new Set(isSecondTime ? [] : changed);
    if (changed.length > 0 && !isSecondTime) this.onChange();
    return isSecondTime ? changed : [];
  }

  private changed(path: string): void {
    const state = stateOf(path);
    if (state !== undefined && this.states.get(path) === state) return;
    this.states.set(path, state ?? "");
    const isSameBuild = performance.now() - this.changedAt < SETTLE_MS;
    const overtakesRun = isSameBuild && this.beganEagerly && !this.agentsOwn.has(path);
    const isSettling = this.timer !== undefined;
    if (this.duringRun && !this.paths.includes(path) && !overtakesRun) {
      this.duringRun.add(path);
      return;
    }
    // A path that has gone is being built anew.
    this.beganEagerly =
      this.onFalseStart !== undefined && state !== undefined && (!isSameBuild || (isSettling && this.beganEagerly));
    this.changedAt = performance.now();
    clearTimeout(this.timer);
    if (overtakesRun && !isSettling) this.onFalseStart?.();
    this.timer = setTimeout(() => this.settled(), this.beganEagerly ? EAGER_MS : SETTLE_MS);
  }

  private settled(): void {
    this.timer = undefined;
    this.onChange();
  }
}
