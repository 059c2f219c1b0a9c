// Tells whether a command line, as an agent shows it, runs one known command and nothing else.

import { isDeepStrictEqual } from "node:util";

/** A line for a shell, or a program's words. */
export type ShownCommand = string | string[];

const LONGEST_LINE = 10_000;
const MOST_WRAPPERS = 4;

/** Knows no expansion, second line or redirection but the two that change nothing, so that a line which has one is never taken for harmless. */
const TOKEN = /[ \t]*(&&|;|2>&1|< ?\/dev\/null(?![^ \t])|(?:[^\s'"\\;&|<>()$`]|\\.|'[^']*'|"(?:[^"\\$`]|\\.)*")+)/gy;
const REDIRECTION = /^(2>&1|< ?\/dev\/null)$/;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;
const SHELL = /(^|[\\/])((ba|da|k|z|fi)?sh|cmd|powershell|pwsh)(\.exe)?$/i;
const SHELL_FLAG = /^(-[ceilu]+|--(login|noprofile|norc)|\/[cds]|-(NoProfile|NoLogo|NonInteractive|Command))$/i;

/** What agents put before a command or a path in a title, and after it. */
const LABEL =
  /^(?:(?:allow|run(?:ning)?|exec(?:ute|uting)?|(?:writ|creat)(?:e|ing)|edit(?:ing)?|to|shell|bash|terminal|command|file|\$)(?:[ _]+|: *|(?=\()))+/i;
const CODE_BLOCK = /^```\w*\n(.*)\n```$/;
const ASIDES = /(?: \[[^\]\n;&|$`<>]*\]| \([^)\n;&|$`<>]*\))*\??$/;

function wordsOf(line: string): string[] | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const tokens = [...line.matchAll(TOKEN)];
  if (tokens.map(([whole]) => whole).join("") !== line) return undefined;
  return tokens.map(([, token = ""]) =>
    token.replace(QUOTED, (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\([$`"\\])/g, "$1")),
  );
}

/** The command may be handed to a shell, or follow a change to the session's folder. */
export function runsOnly(
  shown: ShownCommand,
  command: string,
  isCwd: (folder: string) => boolean,
  wrappers = 0,
): boolean {
  if (typeof shown === "string" && shown.trim() === command) return true;
  const words = typeof shown === "string" ? wordsOf(shown.trim()) : shown;
  if (!words || wrappers > MOST_WRAPPERS) return false;
  const bare = words.slice(0, words.findLastIndex((word) => !REDIRECTION.test(word)) + 1);
  if (isDeepStrictEqual(bare, wordsOf(command))) return true;
  const [program = "", ...rest] = bare;
  if (program === "eval" && rest.length === 1) return runsOnly(rest[0] ?? "", command, isCwd, wrappers + 1);
  if (program === "cd" && isCwd(rest[0] ?? "") && ["&&", ";"].includes(rest[1] ?? ""))
    return runsOnly(rest.slice(2), command, isCwd, wrappers + 1);
  const isWrapper = SHELL.test(program) && rest.length > 1 && rest.slice(0, -1).every((flag) => SHELL_FLAG.test(flag));
  return isWrapper && runsOnly(rest.at(-1) ?? "", command, isCwd, wrappers + 1);
}

/** The ways to read a code block, or a title such as "Run `ls`" or "ls (Lists the files)", as a command or a path. */
export function readingsOf(title: string): string[] {
  if (title.length > LONGEST_LINE) return [];
  const bare = title.trim().replace(CODE_BLOCK, "$1").replace(LABEL, "").replace(ASIDES, "");
  return [title, bare, bare.replace(/^[`"'(](.*)[`"')]$/, "$1")];
}
