import { Command } from "commander";
import { MOMENTS } from "../drive/moments.js";
import type { Scenario } from "../drive/scenario.js";
import { ownVersion } from "../support/package.js";
import { errorText } from "./exit.js";
import {
  withAgentFlags,
  withBudgetFlag,
  withClientFlag,
  withLaunchFlags,
  withProtocolFlag,
  withReportFlags,
  withServeModelFlag,
  withSnapshotFlags,
  withSuiteFlags,
  withWatchFlags,
  withWorkbenchFlags,
} from "./flags.js";

type Suites = readonly Scenario[];

function command(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          `acp-check: ${errorText(
            text
              .replace(/^error: /, "")
              .trim()
              .replace("\n(", " ("),
          )}\n`,
        ),
    });
}

const commandOf = (words: string[]): { command?: string[] } => (words.length > 0 ? { command: words } : {});
const lookUp = (name: string, description: string): Command =>
  command(`acp-check ${name}`, description).option("--config <file>", "the config file");

function checkProgram(): Command {
  const program = command(
    "acp-check",
    "Checks that an Agent Client Protocol agent will work in Devin Desktop, and in other editors.",
  );
  program
    .usage("[options] [--] <command> [args...]")
    .argument("[command...]")
    .version(ownVersion())
    .passThroughOptions();
  return withReportFlags(
    withSnapshotFlags(withServeModelFlag(withWatchFlags(withWorkbenchFlags(withSuiteFlags(withAgentFlags(program)))))),
  );
}

/** Each subcommand's flags, and the module that runs it, which is loaded only when it is needed. */
function subcommands(suites: Suites): Record<string, [Command, (args: string[], flags: never) => Promise<number>]> {
  const prompt = command("acp-check prompt", "run one turn, shown as a timeline and judged")
    .usage("<text> [options] [--] <command> [args...]")
    .arguments("<text> [command...]")
    .option(
      "--cancel-after <time>",
      "cancel this long after the prompt, or after the moment of --cancel-at; 0 is the same write",
    )
    .option("--cancel-at <moment>", `cancel at the first ${MOMENTS.join(", ")}; or a later one, as in permission:2`)
    .option("--cwd <dir>", "a folder of yours for the session, in place of a temporary one")
    .option(
      "--model-ends <how>",
      "script the model to end with text, max-tokens, refusal, cut, stream-error, no-finish, context-overflow or http-<status>",
    )
    .option("--model-runs <command>", "script the model to call the agent's shell tool first");
  const demo = command("acp-check demo", "check the bundled sample agent").option(
    "--fault <name>",
    "give it or its registry entry a fault, and run the checks that show it",
  );
  return {
    init: [
      withLaunchFlags(
        command("acp-check init", "try an agent, say what it needs, and write a config")
          .usage("[options] [--] <command> [args...]")
          .argument("[command...]")
          .option("--config <file>", "the config to write, or to try (default: acp-check.config.json)")
          .passThroughOptions(),
      ),
      async (words, flags: object) =>
        (await import("./commands/init.js")).initCommand({ ...flags, ...commandOf(words) }),
    ],
    demo: [
      withReportFlags(
        withSnapshotFlags(
          withSuiteFlags(
            withBudgetFlag(withClientFlag(withProtocolFlag(demo)))
              .option("--ui", "talk to it in the workbench")
              .option("--trace-dir <dir>", "save a trace of each scenario"),
          ),
          false,
        ),
      ),
      async (_, flags) => (await import("./commands/demo.js")).demoCommand(flags, suites),
    ],
    prompt: [
      withReportFlags(withAgentFlags(prompt)),
      async ([text = "", ...words], flags: object) =>
        (await import("./commands/prompt.js")).promptCommand(text, { ...flags, ...commandOf(words) }),
    ],
    record: [
      command("acp-check record", "sit unseen between a real client and the agent")
        .usage("--out <trace> -- <command> [args...]")
        .argument("<command...>")
        .requiredOption("--out <trace>", "the trace file; if it exists, a number is added to the name")
        .passThroughOptions(),
      async (words, { out }: { out: string }) =>
        (await import("../features/record/record.js")).recordCommand(words, out),
    ],
    lint: [
      withReportFlags(
        withSnapshotFlags(
          withBudgetFlag(
            command("acp-check lint", "judge saved traces, given as files or folders").argument("<trace...>"),
          ),
        ),
      ),
      async (paths, flags) => (await import("./commands/lint.js")).lintCommand(paths, flags),
    ],
    registry: [
      withReportFlags(command("acp-check registry", "check Desktop's local registry file").argument("[file]")),
      async ([file], flags) => (await import("./commands/registry.js")).registryCommand(file, flags),
    ],
    rules: [
      lookUp("rules", "list the rules"),
      async (_, flags) => (await import("./commands/look-up.js")).rulesCommand(flags),
    ],
    scenarios: [
      lookUp("scenarios", "list the scenarios"),
      async (_, flags) => (await import("./commands/look-up.js")).scenariosCommand(flags, suites),
    ],
    explain: [
      lookUp("explain", "say what a rule holds and how to fix it").argument("<rule>"),
      async ([id = ""], flags) => (await import("./commands/look-up.js")).explainCommand(id, flags),
    ],
  };
}

/** Our flags may follow the agent's command in `prompt`, so the agent's own begin with the first that is not ours. */
function withAgentsFlagsApart(words: string[], prompt: Command | undefined): string[] {
  const { operands = [], unknown: [first] = [] } = prompt?.parseOptions(words) ?? {};
  const isAgents = first !== undefined && operands.length > 1 && !words.includes("--");
  return isAgents ? words.toSpliced(words.indexOf(first), 0, "--") : words;
}

/** Runs the command that the arguments name, and returns its exit code. */
export async function dispatch(argv: string[], suites: Suites): Promise<number> {
  const all = subcommands(suites);
  // Commander would take a word after `--` for a subcommand, so the choice is made here.
  const { operands } = checkProgram().parseOptions(argv);
  const position = argv.length - operands.length;
  const name = argv[position - 1] === "--" ? undefined : Object.keys(all).find((known) => known === operands[0]);
  const [subcommand, run] = all[name ?? ""] ?? [];
  if (subcommand && run) {
    const own = argv.toSpliced(position, 1);
    const words = name === "prompt" ? withAgentsFlagsApart(own, subcommands(suites).prompt?.[0]) : own;
    return run(subcommand.parse(words, { from: "user" }).args, subcommand.opts() as never);
  }

  const listed = Object.entries(all).map(([known, [definition]]) => `  ${known.padEnd(12)}${definition.description()}`);
  const program = checkProgram()
    .addHelpText("after", `\nCommands, each with its own --help:\n${listed.join("\n")}`)
    .parse(argv, { from: "user" });
  if (program.opts().serveModel)
    return (await import("./commands/serve-model.js")).serveModelCommand({
      ...program.opts(),
      ...commandOf(program.args),
    });
  return (await import("./commands/check.js")).checkCommand({ ...program.opts(), ...commandOf(program.args) }, suites);
}
