import { join } from "node:path";
import type { Driver } from "../../src/scripting.js";
import { lookupTools } from "../work.js";
import { extra, linesWithMarks, play } from "./extra.js";

const PLACES = ["top.txt", "sub/inner.txt", "sub/other.md", ".hidden/in.txt", "node_modules/in.txt", ".git/in.txt"];

const LARGE_LINES = 500_000;

/** Each file has a mark in its name and another in its text, since one tool gives names and another lines. */
function plantTree(driver: Driver): void {
  for (const place of PLACES) {
    const name = place.replace(/(?=\.\w+$)/, `-${driver.plant(place)}`);
    driver.file(name, `first\na needle ${driver.plant(`the text of ${place}`)}\n`);
  }
  driver.file(`${driver.plant("a folder")}/capital.txt`, `a NEEDLE ${driver.plant("a match in capitals")}\n`);
  driver.file("binary.bin", `\0\0\na needle ${driver.plant("a match in a binary file")}\n`);
  driver.file(".env", `needle=${driver.plant("a match in .env")}\n`);
  driver.file("large.dat", `a needle ${driver.plant("a match in a large file")}\n${"more\n".repeat(LARGE_LINES)}`);
  driver.file("wide.md", `a needle${" and so on".repeat(60)} ${driver.plant("the end of a wide line")}\n`);
  driver.file("many.log", linesWithMarks(driver, "match", 600, [1, 20, 600]).replaceAll(" of a", " straw of a"));
}

export const lookupCorners = extra({
  id: "tool/lookup-corners",
  summary:
    "Each tool that looks things up, in a tree with hidden, nested, secret, large and binary files: for a word, a glob, a bad pattern and 600 matches, in other folders, and with its optional arguments",
  needsAllow: true,
  async run(driver) {
    const names = lookupTools(driver);
    plantTree(driver);
    const variations = [
      ...["needle", "**/*.txt", "*.txt", "straw", "nowhere", "(["].map((text) => ({ text })),
      ...["sub", "missing"].map((folder) => ({ text: "needle", folder: join(driver.cwd, folder) })),
      { text: "needle", optional: "switches" as const },
      { text: "straw", optional: "numbers" as const },
    ];
    const session = await driver.open();
    for (const name of names) {
      const calls = variations.flatMap((variation) => driver.variedCall({ name, ...variation }));
      const distinct = new Map(calls.map((call) => [JSON.stringify(call), { call }]));
      await play(driver, session, [...distinct.values()]);
    }
  },
});
