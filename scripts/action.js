// The GitHub action's entry: acp-check, with its arguments taken from one text. No shell sees that text.

const text = process.env.ACP_CHECK_ARGS ?? "";
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

if (text.replace(WORD, "").trim() !== "") {
  console.error("acp-check: The action's args have a quote that is never closed.");
  process.exit(2);
}
const words = text.match(WORD) ?? [];
process.argv.push(...words.map((word) => word.replace(QUOTED, "$1$2")));
await import("../bin/acp-check.js");
