// A TypeScript user's program. It is compiled against the installed package, with no types of Node's.
import { check, converse, defineRule, type Report } from "acp-check";

declare const process: { argv: string[] };
const command = ["node", process.argv[2], "instant"];

const rule = defineRule({
  id: "own/turn",
  severity: "note",
  summary: "A turn ends",
  fix: "End it.",
  create: ({ pass }) => ({ turn: (turn) => turn.stopReason && pass() }),
});
const report: Report = await check({ command, only: ["turn/text"], extraRules: [rule] });
const { result } = await converse({ command }, async (driver) => (await driver.open()).prompt("Hi"));
// @ts-expect-error: the types are real ones, so a misspelt field does not compile
result?.stopreason;

if (report.verdict !== "pass" || result?.stopReason !== "end_turn") throw new Error("The installed API does not work.");
console.log("The API works, with its types.");
