// The names of a turn's parts. They are subjects of findings, and its first round has those of the fixed cancel scenarios.

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];

const ordinalOf = (nth: number): string => ORDINALS[nth - 1] ?? "later";

export const PHASES = {
  permission: (nth: number): string => (nth === 1 ? "permission" : `${ordinalOf(nth)}-permission`),
  tool: (nth: number): string => (nth === 1 ? "tool" : `${ordinalOf(nth)}-tool`),
  afterTool: (nth: number): string => `after-${ordinalOf(nth)}-tool`,
  laterReply: (nth: number): string => `${ordinalOf(nth)}-reply`,
};

/** `waiting`: for the model or for a permission's answer. */
export type PhaseKind = "waiting" | "tool" | "after-tool";

const NTHS = Array.from({ length: ORDINALS.length + 1 }, (_, index) => index + 1);

const ofKind = (kind: PhaseKind, names: string[]): { name: string; kind: PhaseKind }[] =>
  names.map((name) => ({ name, kind }));

/** The order of the parts within one round, whether its tools run at once or one by one. */
export const PHASES_IN_ROUND = [
  ...ofKind("waiting", ["immediate", "before-first-update", "mid-stream", ...NTHS.slice(1).map(PHASES.laterReply)]),
  ...ofKind("waiting", NTHS.map(PHASES.permission)),
  ...ofKind("tool", NTHS.map(PHASES.tool)),
  ...ofKind("after-tool", NTHS.map(PHASES.afterTool)),
];
