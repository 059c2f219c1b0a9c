import { SYSTEM } from "../system/index.js";
import type { ProcessEntry, ProcessId, System } from "../system/system.js";

/** How the members of a tree are known. */
export interface TreeIdentity {
  /** It started no later than its `startedAt`. */
  root?: ProcessId;
  /** A variable that they inherit. */
  marker?: string;
  /** A number that they bear even once they have cleared their environment. */
  brand?: number;
  /** None of them started before this. */
  since: number;
}

/** How much later than its true start a root's may be given. */
const SPAWN_MS = 200;
const MOST_ROUNDS = 10;

export function identityOf(pid: number | undefined, marker?: string, system: System = SYSTEM): TreeIdentity {
  const root = pid === undefined ? undefined : { pid, startedAt: system.startOf(pid) };
  return { root, marker, since: system.ownStart() };
}

/**
 * Everything that one agent process started. A descendant can leave its group and lose its parent,
 * so members are also known by a variable and a brand that they inherit, and are remembered once seen.
 */
export class ProcessTree {
  private readonly seen = new Map<number, number>();

  constructor(
    readonly marks: TreeIdentity,
    private readonly system: System = SYSTEM,
  ) {}

  members(): ProcessEntry[] {
    const { root, marker, brand, since } = this.marks;
    const candidates = this.system.processes(since).filter(({ startedAt }) => startedAt >= since);
    // Once the root has gone, its id may be given to a stranger.
    const isReused = candidates.some(({ pid, startedAt }) => pid === root?.pid && startedAt > root.startedAt);
    const isOfRoot = (entry: ProcessEntry): boolean =>
      root !== undefined &&
      !isReused &&
      (entry.pid === root.pid || (this.system.hasGroups ? entry.group === root.pid : this.isChildOf(root, entry)));
    const isMarked = (entry: ProcessEntry): boolean =>
      Boolean((brand && entry.hasBrand?.(brand)) || (marker && entry.hasVariable(marker)));
    const members = new Set(
      candidates.filter((entry) => isOfRoot(entry) || this.seen.get(entry.pid) === entry.startedAt || isMarked(entry)),
    );
    for (const member of members) {
      this.seen.set(member.pid, member.startedAt);
      for (const entry of candidates)
        if (entry.parent === member.pid && entry.startedAt >= member.startedAt) members.add(entry);
    }
    return [...members];
  }

  signal(name: NodeJS.Signals): void {
    for (const { pid } of this.members()) this.system.signal(pid, name);
  }

  /** A member may start another just before it is killed, so they are listed until no new one turns up. */
  kill(): void {
    const killed = new Set<number>();
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const fresh = this.members().filter(({ pid }) => !killed.has(pid));
      if (fresh.length === 0) return;
      for (const { pid } of fresh) {
        killed.add(pid);
        this.system.signal(pid, "SIGKILL");
      }
    }
  }

  /** With no groups, an orphan keeps its parent's id, which an earlier process may have had too. */
  private isChildOf(root: ProcessId, { parent, startedAt }: ProcessEntry): boolean {
    return parent === root.pid && startedAt >= root.startedAt - SPAWN_MS;
  }
}
