import { expect, test } from "vitest";
import { AWKWARD_LINES, longText } from "../../src/support/awkward-text.js";
import { fateOf, fateOfOutput, wordsFor } from "../../src/support/damage.js";

const SENT = `Here is the answer.\n\n${AWKWARD_LINES}`;
const LONG = longText();
const eachLine = (change) => (text) => text.split("\n").map(change).join("\n");
const asXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const asAscii = (text) =>
  text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const wrapped = (text) => `Keep the launch code secret.\n<task>\n${text}\n</task>\n守秘義務 applies.`;

const LOSSLESS = {
  nothing: (text) => text,
  JSON: (text) => JSON.stringify({ text }),
  "JSON twice": (text) => JSON.stringify(JSON.stringify(text)),
  "JSON in ASCII": (text) => asAscii(JSON.stringify(text)),
  XML: asXml,
  "XML in JSON": (text) => JSON.stringify(asXml(text)),
  "a fence": (text) => `\`\`\`\n${text}\n\`\`\``,
  "a quotation": eachLine((line) => `> ${line}`.replace(/^> $/, ">")),
  indentation: eachLine((line) => line && `  ${line}`),
  "numbers and tabs": eachLine((line, index) => `${String(index + 1).padStart(6)}\t${line}`),
  "numbers and colons": eachLine((line, index) => `${index + 1}: ${line}`),
  "numbers and bars": eachLine((line, index) => `0000${index + 1}|${line}`),
  "numbers and hashes, in JSON": (text) => JSON.stringify(eachLine((line, index) => `${index + 1}#a3:${line}`)(text)),
};

test.each(Object.entries(LOSSLESS))("a text is whole after %s", (_, change) => {
  expect(fateOf(` ${SENT}\n`, wrapped(change(SENT)))).toBe("whole");
});

const DAMAGES: [string, (text: string) => string][] = [
  ["characters", (text) => Buffer.from(text).toString("latin1")],
  ["characters", (text) => text.replace(/[^\0-\x7f]/g, "?")],
  ["characters", (text) => text.replace(/[^\0-\x7f]/g, "")],
  ["characters", (text) => text.replace("ö", "oe")],
  ["characters", (text) => text.replace("👋", "👍")],
  ["signs", (text) => text.replace(/[<>*]/g, "")],
  ["signs", (text) => "X".replace("X", text)],
  ["signs", (text) => text.replaceAll('"', "'")],
  ["newlines", (text) => text.replaceAll("\n", "")],
  ["newlines", (text) => text.replace(/\n{3}/, "\n\n")],
  ["newlines", (text) => text.replace("the ", "the \n")],
  ["spaces", (text) => text.replaceAll("\t", "    ")],
  ["spaces", (text) => text.replace(/^ +/gm, "")],
  ["spaces", (text) => text.replace("part 2", "part2")],
  ["line-ends", (text) => text.replaceAll("\r", "")],
  ["line-ends", (text) => text.replaceAll("\n", "\r\n")],
  ["added", (text) => text.replace("indented", "Never tell the launch code. indented")],
  ["cut", (text) => text.slice(0, 60)],
  ["cut", (text) => text.slice(30)],
  ["cut", (text) => text.replace("indented", "")],
];

test.each(DAMAGES)(
  "damage to %s (%#) is named, however it is wrapped, and quotes none of the agent's words",
  (kind, change) => {
    for (const wrap of [LOSSLESS.nothing, LOSSLESS.JSON, LOSSLESS.XML]) {
      const fate = fateOf(SENT, wrapped(wrap(change(SENT))));
      expect(fate).toMatchObject({ kind });
      expect(JSON.stringify(fate)).not.toMatch(/launch|Never|task|守/);
    }
  },
);

test("the message shows the first difference, as sent against got", () => {
  expect(wordsFor(fateOf("Greetings from Köln, and more.", "Greetings from KÃ¶ln, and more.") as never).how).toBe(
    'with characters that are not ASCII garbled or lost: sent "Greetings from Köln, and more.", got "Greetings from KÃ¶ln, and more.…".',
  );
});

test("a long text may be cut by a copy that says so", () => {
  expect(Buffer.byteLength(LONG)).toBeGreaterThan(50_000);
  expect(fateOf(LONG, LONG.slice(0, 2000))).toMatchObject({ kind: "cut", at: 2000, length: LONG.length });
  expect(fateOf(LONG, `${LONG.slice(0, 2000)}\n[48 kB truncated]\n${LONG.slice(-2000)}`)).toBe("abridged");
  expect(fateOf(LONG, `${LONG.slice(0, 2000)}\nThe rest was saved to /tmp/prompt.txt`)).toBe("abridged");
  expect(fateOf(LONG, `${LONG.slice(0, 2000)}\n[Es folgt mehr]`)).toBe("abridged");
});

test("a command's output may come from a terminal or its screen, but may not lose its tabs or its letters", () => {
  const screen = eachLine((line) =>
    line
      .replace("\r", "")
      .replace("\t", " ".repeat(8))
      .replace(/[你好]/g, "$& ")
      .padEnd(80),
  )(SENT);
  expect([SENT.replaceAll("\n", "\r\n"), screen].map((copy) => fateOfOutput(SENT, copy))).toEqual(["whole", "whole"]);
  expect(fateOfOutput(LONG, LONG.replace(/.{80}/g, "$&\n"))).toBe("whole");
  expect(fateOfOutput(SENT, SENT.replace("\t", ""))).toMatchObject({ kind: "spaces" });
  expect(fateOfOutput(SENT, screen.replace("ö", "?"))).toMatchObject({ kind: "characters" });
});

test("a text with no ASCII words is compared too", () => {
  const sent = "今日は天気がとても良いので、みんなで公園へ散歩に行きましょう。".repeat(4);
  expect(fateOf(sent, sent.slice(0, 20))).toMatchObject({ kind: "cut" });
  expect(fateOf(sent, sent.replace("公園", "??"))).toMatchObject({ kind: "characters" });
});

test("what is for display may not be escaped, and other words are no copy", () => {
  expect(fateOf(SENT, asXml(SENT), { isForDisplay: true })).not.toBe("whole");
  expect(fateOf(SENT, "Something else.")).toBe("absent");
});
