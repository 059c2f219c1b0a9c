// Calls that the model got wrong, and commands whose output is out of the ordinary.
import type { CallFlaw, ServedCall } from "../trace/outline.js";
import { isAbout } from "./tool-effects.js";
import type { ModelCall, Turn } from "./types.js";

export interface Oddity {
  name: string;
  /** The call, in words. */
  phrase: string;
}

const PHRASES: Record<CallFlaw | "silent" | "binary", string> = {
  "no-json": "a call whose arguments are no JSON",
  "wrong-type": "a call with an argument of the wrong type",
  "no-arguments": "a call with no arguments",
  "no-such-tool": "a call of a tool that is not offered",
  silent: "a command with no output",
  binary: "a command whose output is not UTF-8",
};

export function oddityOf(call: ServedCall, { effects }: Turn): Oddity | undefined {
  const name = call.flaw ?? effects.find((effect) => effect.oddOutput && isAbout(call, effect))?.oddOutput;
  const phrase = new Map(Object.entries(PHRASES)).get(name ?? "");
  return name && phrase ? { name, phrase } : undefined;
}

/** A sentence, with a space in front, for a finding about such a call. */
export function remarkOn(call: ServedCall | undefined, turn: Turn): string {
  const oddity = call && oddityOf(call, turn);
  return oddity ? ` It was ${oddity.phrase}.` : "";
}

/** What was odd about the calls of a reply, if that is one thing. */
export function oddityIn({ reply }: ModelCall, turn: Turn): Oddity | undefined {
  const [first, ...others] = reply?.calls.flatMap((call) => oddityOf(call, turn) ?? []) ?? [];
  return others.every(({ name }) => name === first?.name) ? first : undefined;
}

/** An agent may give up on a model that gets its calls wrong twice running. */
export function keptGettingCallsWrong({ modelCalls }: Turn): boolean {
  const latest = modelCalls.slice(-2);
  return latest.length === 2 && latest.every(({ reply }) => reply?.calls.some(({ flaw }) => flaw));
}
