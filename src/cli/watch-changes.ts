import { watchFile } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { watch as watchPaths } from "chokidar";
import { isInside } from "../client/services/files.js";
import type { Choices } from "./config.js";

/** A build writes several files; the run waits until they have all been still for this long. */
const SETTLE_MS = 400;
const POLL_MS = 200;

/**
 * Says when the agent has changed. During a run, a change inside a watched folder may be the agent's own doing, such
 * as a log. It earns one more run; if things change during that one too, they are taken for the agent's output.
 */
export class AgentChanges {
  private timer: NodeJS.Timeout | undefined;
  private duringRun: Set<string> | undefined;
  private duringLastRun = new Set<string>();
  private readonly agentsOwn = new Set<string>();

  constructor(
    private readonly paths: string[],
    private readonly onChange: () => void,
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
  async runEnded(): Promise<string[]> {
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
    if (this.duringRun && !this.paths.includes(path)) this.duringRun.add(path);
    else {
      clearTimeout(this.timer);
      this.timer = setTimeout(this.onChange, SETTLE_MS);
    }
  }
}
