// The texts of a turn that a test expects: what the agent said, and what its tools gave back to the model.
import { pathToFileURL } from "node:url";
import { placedPartsOf } from "../../model/request.js";
import type { Turn } from "../../session/types.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import type { ModelDesk } from "./model-desk.js";
import { steadyLines } from "./steady-patterns.js";

/** Each text as its steady lines. */
export interface TurnTexts {
  said: string[];
  results: string[][];
}

export function steadyLinesIn({ connection: { workspace, home } }: Turn, redactor: Redactor, text = ""): string[] {
  const folders = [workspace ?? [], home ?? []].flat().flatMap((path) => [path, pathToFileURL(path).pathname]);
  return steadyLines(redactor.text(text), folders);
}

export function textsOf(turn: Turn, desk: ModelDesk, redactor: Redactor): TurnTexts {
  const { text, modelCalls } = turn;
  const steady = (words?: string): string[] => steadyLinesIn(turn, redactor, words);
  const last = desk.requests.find(({ number }) => number === modelCalls.at(-1)?.request);
  const calls = modelCalls.slice(0, -1).flatMap((call) => call.calls ?? []).length;
  const results = placedPartsOf(last?.request.messages ?? []).filter(({ kind }) => kind === "result");
  return { said: steady(text), results: calls > 0 ? results.slice(-calls).map((part) => steady(part.text)) : [] };
}
