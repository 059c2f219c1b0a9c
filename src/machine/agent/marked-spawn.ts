// Starts a program so that all its descendants can be found, and ended however this process ends.
import { randomUUID } from "node:crypto";
import { execa } from "execa";
import { SYSTEM } from "../system/index.js";
import { branded } from "./brand.js";
import { type Launch, refuseIfMissing, startFailure } from "./launch.js";
import { cleanUpByExit } from "./leftovers.js";
import { identityOf, type TreeIdentity } from "./process-tree.js";

/** Output can still be in the pipe when the exit is reported. */
export const DRAIN_MS = 300;

function spawn({ command: [program = "", ...args], folder, env }: Launch, marker: string) {
  return execa(program, args, {
    cwd: folder,
    env: { ...(SYSTEM.inOneSpelling?.(env) ?? env), [marker]: "1" },
    extendEnv: false,
    buffer: false,
    reject: false,
    // A group of its own lets a wrapper script be ended with all that it started.
    detached: SYSTEM.hasGroups,
  });
}

export type MarkedChild = ReturnType<typeof spawn>;

/** `adopt` must see to its clean-up. A program that cannot start is a usage error. */
export async function spawnMarked<Owner>(
  launch: Launch,
  adopt: (child: MarkedChild, marks: TreeIdentity) => Owner,
): Promise<Owner> {
  refuseIfMissing(launch);
  const marker = `ACP_CHECK_${randomUUID().replaceAll("-", "")}`;
  const { command, brand } = branded(launch);
  // The harness may be ended between the spawn and knowing its id.
  const forget = cleanUpByExit({ ...identityOf(undefined, marker), brand }, () => {});
  try {
    const child = spawn({ ...launch, command }, marker);
    if (child.pid === undefined) throw startFailure(launch, await child);
    return adopt(child, { ...identityOf(child.pid, marker), brand });
  } finally {
    forget();
  }
}
