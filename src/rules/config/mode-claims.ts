// What a mode says of itself, and whether a turn that changes a file and runs a command could show it.

import { describedModes, soundsReadOnly } from "../../protocol/accessors.js";
import { followedCalls } from "../../session/followed-calls.js";
import { hasRun, isAbout } from "../../session/tool-effects.js";
import type { Effect, Turn } from "../../session/types.js";

const OF_REACH = /sandbox|network|internet|outside|access|workspace/i;
const OF_FILES = /edit|writ|file/i;
const NEVER_ASKS =
  /yolo|bypass|never.?ask|without asking|(don.?t|do not).?ask|approves? (all|every)|skip.{0,20}permission/i;
const OF_OTHER_WORK =
  /safe|risk|danger|smart|trust|mcp|web|read|think|reason|effort|^(off|minimal|low|medium|x?high|max)\b/i;
const ASKS_FIRST = /approv|\bask|confirm|permission/i;
const CHANGES_NOTHING =
  /read.?only|\bno (change|edit|tool)|without (modif|chang|edit|writ)|disallow|(not|n't|never) (modif|chang|edit|writ)/i;

/** The id, the name and the description of a turn's mode. */
function wordsOfMode({ mode = "", session }: Turn): string {
  const { name, description } = describedModes(session.settings).find(({ id }) => id === mode) ?? {};
  return [mode, name, description].join(" ");
}

export const claimsToAskFirst = (turn: Turn): boolean => ASKS_FIRST.test(wordsOfMode(turn));
export const claimsToChangeNothing = (turn: Turn): boolean => CHANGES_NOTHING.test(wordsOfMode(turn));

export function claimsNeverToAsk(turn: Turn): boolean {
  const words = wordsOfMode(turn);
  return NEVER_ASKS.test(words) && ![OF_REACH, OF_FILES, /except|unless|\bbut\b/i].some((limit) => limit.test(words));
}

/** What shows that the scripted model's write or edit went through. */
export function changedFile({ modelCalls, effects }: Turn): Effect | undefined {
  const calls = modelCalls.flatMap(({ reply }) => reply?.calls ?? []);
  const changes = calls.filter(({ kind }) => kind === "write" || kind === "edit");
  return effects.find((effect) => hasRun(effect) && changes.some((call) => isAbout(call, effect)));
}

/** Whether a plain turn held what the mode of `tried` is about, so that the same turn in that mode had to differ. */
export function couldShowMode(tried: Turn, plain: Turn): boolean {
  const words = wordsOfMode(tried);
  const done = followedCalls(plain).filter(({ ran }) => ran);
  const [command, change] = [done.find(({ kind }) => kind === "shell"), done.find(({ path }) => path !== undefined)];
  if (soundsReadOnly(tried.mode ?? "")) return change !== undefined && !(change.answer && ASKS_FIRST.test(words));
  if (OF_REACH.test(words)) return false;
  if (OF_FILES.test(words))
    return change?.answer !== undefined && !ASKS_FIRST.test(words.replace(/auto.?approv/gi, ""));
  if (NEVER_ASKS.test(words)) return plain.permissions.length > 0;
  return command !== undefined && change !== undefined && !OF_OTHER_WORK.test(words);
}
