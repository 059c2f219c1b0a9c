// A TypeScript user's program. It is compiled against the installed package, with no types of Node's.
import {
  check,
  converse,
  defineRule,
  type Listeners,
  type Report,
  type RuleContext,
  type Turn,
  testRule,
  traceV1,
} from "acp-check";

declare const process: { argv: string[] };
const command = ["node", process.argv[2], "instant"];

const hasEnded = (turn: Turn): boolean => turn.stopReason !== undefined;
const listen = ({ pass }: RuleContext): Listeners => ({ turn: (turn) => hasEnded(turn) && pass() });

export function meddle(turn: Turn): void {
  // @ts-expect-error: a rule cannot change what it sees
  turn.text = "";
  // @ts-expect-error: nor a list in it
  turn.toolCalls.pop();
  // @ts-expect-error: nor anything that it leads to
  turn.session.settings.modes = {};
}

const rule = defineRule({
  id: "own/turn",
  severity: "note",
  summary: "A turn ends",
  fix: "End it.",
  create: (context) => ({
    ...listen(context),
    oddLine: () => context.report({ subject: "line", message: "A line is odd.", fields: ["/id"] }),
  }),
});
const { opened, turn, raw } = traceV1;
await testRule(rule, {
  passes: [{ trace: [opened(), turn()] }],
  fails: [{ trace: [opened(), raw("?")], findings: ["line"] }],
  unexercised: [{ trace: opened() }],
});
const report: Report = await check({ command, only: ["turn/text"], extraRules: [rule] });
const { result } = await converse({ command }, async (driver) => (await driver.open()).prompt("Hi"));
// @ts-expect-error: the types are real ones, so a misspelt field does not compile
result?.stopreason;

if (report.verdict !== "pass" || result?.stopReason !== "end_turn") throw new Error("The installed API does not work.");
console.log("The API works, with its types.");
