import { spawnSync } from "node:child_process";
import { listProcesses, type ProcessEntry, signal } from "./process-table.js";

/** How the members of a tree are known. */
export interface TreeMarks {
  root?: number;
  /** A variable that they inherit. */
  marker?: string;
  /** None of them started before this. */
  since: number;
}

let ownStart: number | undefined;

export function marksOf(root: number | undefined, marker?: string): TreeMarks {
  ownStart ??= listProcesses().find(({ pid }) => pid === process.pid)?.startedAt ?? 0;
  return { root, marker, since: ownStart };
}

/**
 * Everything that one agent process started. A descendant can leave its group and lose its parent,
 * so members are also known by a variable that they inherit, and are remembered once seen.
 */
export class ProcessTree {
  private readonly seen = new Map<number, number>();

  constructor(readonly marks: TreeMarks) {}

  members(): ProcessEntry[] {
    const { root, marker, since } = this.marks;
    const candidates = listProcesses().filter(({ startedAt }) => startedAt >= since);
    const members = new Set(
      candidates.filter(
        (entry) =>
          entry.group === root || this.seen.get(entry.pid) === entry.startedAt || (marker && entry.hasVariable(marker)),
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
    else if (rootAlive && this.marks.root) spawnSync("taskkill", ["/pid", String(this.marks.root), "/t", "/f"]);
  }
}
