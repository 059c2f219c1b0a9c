const pending = new Set<() => void>();

function runPending(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

/** Runs a clean-up if the process exits first. Returns a function that runs it now instead. */
export function cleanUpByExit(cleanUp: () => void): () => void {
  if (pending.size === 0) process.once("exit", runPending);
  pending.add(cleanUp);
  return () => {
    if (!pending.delete(cleanUp)) return;
    if (pending.size === 0) process.off("exit", runPending);
    cleanUp();
  };
}
