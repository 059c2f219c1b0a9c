import { expect, test } from "vitest";
import { replyOf } from "../../src/model/compose.js";
import { namesLines, Originals } from "../../src/model/originals.js";
import { Script } from "../../src/model/script.js";

const PROMPT = "Fix the loop:\n\n\tfor x in größen:";
const ANSWER = "The loop is fine.\n\n  Really.";
const saying = (role, ...texts) => ({ role, parts: texts.map((text) => ({ kind: "text" as const, text })) });
const scriptOf = (text, sessionId = "s") =>
  new Script(1, { sessionId, signs: [], steps: [], prompt: [{ type: "text", text }] });
const kindsOf = (copies) => copies && Object.fromEntries(copies.map(({ of, damage }) => [of, damage?.kind ?? "whole"]));
const first = (prompt, sent) => kindsOf(new Originals().copiesIn([saying("user", sent)], scriptOf(prompt), 0));

/** Plays one whole turn, and then gives each later request this history. */
function afterTurn() {
  const [originals, script] = [new Originals(), scriptOf(PROMPT)];
  originals.copiesIn([saying("user", PROMPT)], script, 0);
  originals.addReply(script, { ...replyOf({}, [], "m", 1), tokens: [ANSWER] }, [], "/work");
  return (history, sessionId = "s") =>
    kindsOf(originals.copiesIn([...history, saying("user", "Go on.")], scriptOf("Go on.", sessionId), history.length));
}

test("a prompt with no mark is compared, apart from what agents expand", () => {
  expect(first(PROMPT, PROMPT.replace("\t", ""))).toEqual({ prompt: "spaces" });
  expect(first("Compare @a.ts with $HOME, please.", "Compare <file>x</file> with /root please.")).toEqual({
    prompt: "whole",
  });
  expect(first("/review the  whole of this change", "Review: the whole of this change")).toBeUndefined();
});

test("damage in the history is told once, and only for its own session", () => {
  const [next, history] = [
    afterTurn(),
    [saying("user", PROMPT.replace("ö", "?")), saying("assistant", "The loop ", ANSWER.slice(9))],
  ];
  expect(next(history, "other")).toEqual({ prompt: "whole" });
  expect(next(history)).toEqual({ prompt: "whole", "earlier-prompt": "characters", answer: "whole" });
  expect(next(history)).toEqual({ prompt: "whole", answer: "whole" });
});

test("a summary, and half an answer, are no damage", () => {
  const summary = saying("user", `So far: ${PROMPT} ${ANSWER}`.replace(/\s+/g, " "));
  expect(afterTurn()([summary, saying("assistant", ANSWER.slice(0, 18))])).toEqual({ prompt: "whole" });
});

test("a selection's lines may be named in any words, but not by chance", () => {
  const prompt = [{ type: "resource" as const, resource: { uri: "file:///a.ts#L731:733", text: "x" } }];
  const texts = ["a.ts#L731:733", "lines 731 to 733", "a.ts in acp-check-canary-a731bcde"];
  expect(texts.map((text) => namesLines(prompt, [saying("user", text)], 0))).toEqual([true, true, false]);
});

test("a cut of a command's output may be told in a message behind the result", () => {
  const output = `Report of today\n${"one line, and then another\n".repeat(20)}`;
  const kindWith = (...behind) => {
    const script = new Script(1, { sessionId: "s", signs: [], steps: [], outputs: [output] });
    const result = { role: "tool" as const, parts: [{ kind: "result" as const, text: output.slice(0, 200) }] };
    return kindsOf(new Originals().copiesIn([result, ...behind], script, undefined))?.output;
  };
  expect([kindWith(), kindWith(saying("system", "The output was truncated."))]).toEqual(["cut", undefined]);
});
