// The names of a turn's parts. They are subjects of findings, and its first round has those of the fixed cancel scenarios.

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];

const ordinalOf = (nth: number): string => ORDINALS[nth - 1] ?? "later";

export const PHASES = {
  permission: (nth: number): string => (nth === 1 ? "permission" : `${ordinalOf(nth)}-permission`),
  tool: (nth: number): string => (nth === 1 ? "tool" : `${ordinalOf(nth)}-tool`),
  afterTool: (nth: number): string => `after-${ordinalOf(nth)}-tool`,
  laterReply: (nth: number): string => `${ordinalOf(nth)}-reply`,
};
