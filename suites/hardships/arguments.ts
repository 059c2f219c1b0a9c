import { join } from "node:path";
import type { Driver, ModelStep, ToolKind } from "../../src/scripting.js";
import { linesWithMarks } from "../corners/extra.js";
import { reading } from "../work.js";
import { hardship, playTrials, run, type Trial } from "./hardship.js";

const ODD_VALUES = ["zeros", "negative numbers", "large numbers", "numbers as text", "nulls"] as const;

const withTool =
  (kind: ToolKind, stepsFor: (driver: Driver) => ModelStep[]): Trial =>
  async (driver, agent, probe) => {
    const steps = driver.hasTool(kind) ? stepsFor(driver) : [];
    if (steps.length > 0) await run(driver, await agent.newSession(), steps, probe);
  };

const shortFile = (driver: Driver): string => driver.file("short.txt", linesWithMarks(driver, "line", 3, [1, 2, 3]));
const folder = (driver: Driver): string => join(driver.file("folder/inside.txt", ""), "..");

const readingWith = (optional: (typeof ODD_VALUES)[number]): Trial =>
  withTool("read", (driver) =>
    driver.variedCall({ kind: "read", values: [shortFile(driver)], optional }).map((call) => ({ call })),
  );

const readingAs = (rawArguments: string): Trial =>
  withTool("read", (driver) =>
    driver.variedCall({ kind: "read", values: [""] }).map(({ name }) => ({ call: { name, rawArguments } })),
  );

const planningWith = (status?: string): Trial =>
  withTool("plan", (driver) => driver.variedCall({ kind: "plan", status }).map((call) => ({ call })));

export const argumentHardships = hardship({
  id: "tool/odd-arguments",
  summary:
    "Reads with numbers out of range or as text, with nulls and with no arguments; reads and writes a folder; an edit that changes nothing; plans that are empty, or have a bad entry",
  needsAllow: true,
  needsTools: [["read", "write", "edit", "plan"]],
  run: (driver) =>
    playTrials(driver, {
      ...Object.fromEntries(ODD_VALUES.map((values) => [`with ${values}`, readingWith(values)])),
      "with an empty text": readingAs(""),
      "with null": readingAs("null"),
      "reading a folder": withTool("read", () => [{ read: folder(driver) }]),
      "writing a folder": withTool("write", () => [{ write: { path: folder(driver), content: "hello\n" } }]),
      "changing nothing": withTool("edit", () => {
        const path = driver.file("same.txt", "hello\n");
        return [...reading(driver, path), { edit: { path, oldText: "hello", newText: "hello" } }];
      }),
      "with no entry": withTool("plan", () => [{ plan: ["Think it over"] }, { plan: [] }]),
      "with an unknown status": planningWith("acp-check-unknown"),
      "with a null entry": planningWith(),
    }),
});
