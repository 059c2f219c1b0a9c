const NAME = /claude-(?:([a-z]+)-)?(\d)(?:[-.](\d)(?!\d))?/;

/** The family and version in a Claude model's name, as any of its providers writes it. Version 0 for another model. */
export function claudeModel(name: string): { family: string; version: number } {
  const [, family = "", major = 0, minor = 0] = NAME.exec(name) ?? [];
  return { family, version: Number(`${major}.${minor}`) };
}

/** It takes no thinking budget and no sampling parameters, and shows its thinking only when asked to. */
export function thinksAdaptively(name: string): boolean {
  const { family, version } = claudeModel(name);
  return ["opus", "fable"].includes(family) && version >= 4.7;
}
