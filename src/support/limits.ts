const MIB = 1024 * 1024;

/** What the harness will take from one agent. docs/limits.md explains each. */
export const LIMITS = {
  lineBytes: 32 * MIB,
  nesting: 500,
  valuesPerLine: 1_000_000,
  traceBytes: 1024 * MIB,
  stderrBytesKept: MIB,
  unreadInputBytes: 64 * MIB,
  agentRequests: 10_000,
  trackedItems: 20_000,
  openTurns: 1000,
  findingsPerRule: 20,
  servedFileBytes: 16 * MIB,
  terminals: 100,
  terminalOutputBytes: 4 * MIB,
  modelRequestBytes: 32 * MIB,
  modelRequests: 5_000,
  outlinedParts: 5_000,
  settingsFileBytes: 8 * MIB,
  scenarioFileBytes: MIB,
  snapshotFileBytes: 4 * MIB,
  /** The YAML library searches the file once for each. */
  scenarioAliases: 1000,
  steps: 500,
  /** The workbench keeps these in memory. */
  conversationBytes: 128 * MIB,
  wholeRequestBytes: 64 * MIB,
  actionBytes: 16 * MIB,
  copiedEntries: 2000,
  copiedBytes: 64 * MIB,
} as const;

export function showBytes(bytes: number): string {
  return bytes >= MIB ? `${Number((bytes / MIB).toFixed(1))} MiB` : `${bytes} bytes`;
}
