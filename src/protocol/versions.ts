export type ProtocolVersion = 1 | 2;

export const VERSIONS: readonly ProtocolVersion[] = [1, 2];

/** What a run offers. */
export type ProtocolChoice = ProtocolVersion | "both";

export const versionsIn = (choice: ProtocolChoice = 1): readonly ProtocolVersion[] =>
  choice === "both" ? VERSIONS : [choice];

/** Tells a scenario in v2 from the same one in v1, where a run has both. */
export const labelOf = (id: string, version: ProtocolVersion = 1): string =>
  version === 1 ? id : `${id} (v${version})`;
