// Outlives the harness just long enough to clear up after it. Each line of stdin lists all that is left to clear.
import { createInterface } from "node:readline";
import { removeFolder } from "../../support/disk.js";
import { tryParseJson } from "../../support/json.js";
import type { Leftover } from "./leftovers.js";
import { ProcessTree } from "./process-tree.js";

let leftovers: Leftover[] = [];
for await (const line of createInterface({ input: process.stdin }))
  leftovers = (tryParseJson(line) as Leftover[] | undefined) ?? leftovers;

for (const leftover of leftovers) if ("since" in leftover) new ProcessTree(leftover).kill();
for (const leftover of leftovers) if ("folder" in leftover) removeFolder(leftover.folder);
