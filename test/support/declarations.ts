// Reads the rolled-up declaration file, whose layout is regular: a member is a line that is indented once.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const DECLARATIONS = readFileSync(join(import.meta.dirname, "../../dist/index.d.ts"), "utf8");

const CODE = DECLARATIONS.replace(/\/\*\*.*?\*\//gs, "");

export const CURRENT_EXPORTS = [...CODE.matchAll(/^export (?:declare \w+|\{) (\w+)/gm)].map(([, name]) => name);

/** Those of a base that has no name for users are among them. */
export function membersOf(type) {
  const [, base, body] =
    new RegExp(`declare interface ${type}(?: extends (.*))? \\{\\n([^]*?)^\\}`, "m").exec(CODE) ?? [];
  if (body === undefined) throw new Error(`There is no interface ${type}.`);
  const unnamed = (base?.split(", ") ?? []).filter((name) => CODE.includes(`\ndeclare interface ${name} `));
  const own = [...body.matchAll(/^ {4}(?:readonly )?(\w+).*/gm)].map(([line, name]) => ({ name, line }));
  return [...unnamed.flatMap(membersOf), ...own];
}

/** The types of what a rule is shown. */
export const VIEWS = `
  AgentMessage AgentProcess AgentRequest Cancel ClientAnswer ClientRequest Conversation Effect Exchange MessageOutline
  ModelCall ModelCallFacts ModelRequest ObservedSession OddLine PartOutline Permission ProcessExit ServedCall ServedReply
  StateEvent StrayReply Terminal TerminalEvent Timeout ToolCall ToolEvent ToolOutline TraceHeader Turn Update WireEvent
  WorkState`.match(/\w+/g);
