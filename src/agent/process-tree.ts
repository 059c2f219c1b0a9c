import { spawnSync } from "node:child_process";
import { listProcesses, type ProcessEntry, signal } from "./process-table.js";

/**
 * Everything that one agent process started. A descendant can leave its group and lose its parent,
 * so members are also known by a variable that they inherit, and are remembered once seen.
 */
export class ProcessTree {
  private readonly seen = new Map<number, number>();
  private readonly ownStart = listProcesses().find(({ pid }) => pid === process.pid)?.startedAt ?? 0;

  constructor(
    private readonly root: number,
    private readonly marker: string,
  ) {}

  members(): ProcessEntry[] {
    const candidates = listProcesses().filter(({ startedAt }) => startedAt >= this.ownStart);
    const members = new Set(
      candidates.filter(
        (entry) =>
          entry.group === this.root || this.seen.get(entry.pid) === entry.startedAt || entry.hasVariable(this.marker),
      ),
    );
    for (const member of members) {
      this.seen.set(member.pid, member.startedAt);
      for (const entry of candidates) if (entry.parent === member.pid) members.add(entry);
    }
    return [...members];
  }

  signal(name: NodeJS.Signals, rootAlive: boolean): void {
    if (process.platform !== "win32") for (const { pid } of this.members()) signal(pid, name);
    else if (rootAlive) spawnSync("taskkill", ["/pid", String(this.root), "/t", "/f"]);
  }
}
