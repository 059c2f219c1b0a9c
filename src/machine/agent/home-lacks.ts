// Which of the user's files an agent may have missed in its new HOME.

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { usersPlace } from "./toolchains.js";

/** Folders that hold many programs' settings. */
const SHARED = ["", ".config", ".local", ".local/share", "Library/Application Support", "AppData/Roaming"];
const NOT_SETTINGS = /^(\.cache|\.local\/state|Library|AppData)$/;
const COMMON_WORDS = /^(agents?|main|index|server|node|python\d*|deno|test|code|json|toml|yaml|config|cargo|dist)$/;
const MOST_NAMED = 5;

export interface Homes {
  fresh: string;
  users: string;
  /** What we put into the new one. */
  given: string[];
}

const wordsIn = (name: string): string[] =>
  (name.toLowerCase().match(/[a-z\d]{4,}/g) ?? []).filter((word) => !COMMON_WORDS.test(word));

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * Paths under HOME that the user has. Those that the agent's `words` name come alone, and are sure.
 * Otherwise they are those that it made for itself, or that bear one of its `names`.
 */
export function lackedInHome(
  { fresh, users, given }: Homes,
  words: string,
  names: string[],
): { paths: string[]; isSure: boolean } {
  const theirs = (path: string): string => usersPlace(path, users, process.env);
  const text = words.replaceAll(/\\+/g, "/").replaceAll(fresh.replaceAll("\\", "/"), "~");
  const named = [...text.matchAll(/(?:~|\$HOME)\/([\w.@/-]*[\w-])/g)]
    .map(([, path = ""]) => path)
    .filter((path) => !path.includes("..") && existsSync(theirs(path)) && !existsSync(join(fresh, path)));
  if (named.length > 0) return { paths: [...new Set(named)].slice(0, MOST_NAMED), isSure: true };
  const own = names.flatMap((name) => wordsIn(basename(name)));
  const guessed = SHARED.flatMap((folder) =>
    entriesOf(theirs(folder)).map((name) => (folder ? `${folder}/${name}` : name)),
  )
    .filter((path) => /^(\.|.*\/)/.test(path) && !SHARED.includes(path) && !NOT_SETTINGS.test(path))
    .filter((path) => {
      const isMade = existsSync(join(fresh, path));
      const isOwnName = wordsIn(basename(path)).some((word) => own.includes(word));
      return (isMade || isOwnName) && !given.some((ours) => `${ours}/`.startsWith(`${path}/`));
    });
  return { paths: guessed.slice(0, MOST_NAMED), isSure: false };
}
