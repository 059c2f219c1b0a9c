// Which snapshot a command has, and the words that lead back to it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Choices } from "./config.js";
import { flagWords } from "./launch.js";

export const DEFAULT_SNAPSHOT = "acp-snapshot.yaml";

/** With none named, the usual one beside the config, if it is there or is to be written. It is of the scripted model. */
export function withUsualSnapshot(choices: Choices): Choices {
  const usual = join(choices.folder ?? ".", DEFAULT_SNAPSHOT);
  const isWanted =
    choices.snapshot === undefined && !choices.realModel && (choices.updateSnapshot || existsSync(usual));
  return isWanted ? { ...choices, snapshot: usual } : choices;
}

/** `again` gives the words of the same command, with other flags to say what it runs. */
export function withSnapshot(choices: Choices, flags: Choices, again: (words: string[]) => string[]): Choices {
  const naming = flagWords(flags, ["snapshot"]);
  const selection = flagWords(flags, ["protocol", "client", "scenario", "only", "skip", "include"]);
  const repeating = again([...naming, ...selection]);
  const accepting = again(["--update-snapshot", ...naming, ...selection]);
  return { ...choices, snapshotWords: { naming, repeating, accepting } };
}

/** For conversations that are not the suite's. */
export const withoutSnapshot = <Given extends Choices>(choices: Given): Given => ({ ...choices, snapshot: undefined });
