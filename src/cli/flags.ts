import { type Command, InvalidArgumentError, Option } from "commander";
import { CLIENT_NAMES } from "../client/profiles/names.js";
import type { ProtocolChoice } from "../protocol/versions.js";
import { didYouMean } from "../support/text.js";
import { DEFAULT_SNAPSHOT } from "./snapshot-choice.js";

const gather = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function count(value: string): number {
  if (!/^[1-9]\d{0,3}$/.test(value)) throw new InvalidArgumentError("It must be a whole number from 1 to 9999.");
  return Number(value);
}

function port(value: string): number {
  if (!/^[1-9]\d*$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError("It must be a port from 1 to 65535.");
  return Number(value);
}

function seed(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError("It must be a whole number of up to nine digits.");
  return Number(value);
}

function protocol(value: string): ProtocolChoice {
  if (value === "1" || value === "2") return value === "1" ? 1 : 2;
  if (value !== "both") throw new InvalidArgumentError("It must be 1, 2 or both.");
  return value;
}

function client(value: string, earlier?: string[]): string[] {
  const known = [...CLIENT_NAMES, "all"];
  if (known.includes(value)) return gather(value, earlier);
  const hint = value.includes(",") ? " For several, repeat --client." : didYouMean(value.toLowerCase(), known);
  throw new InvalidArgumentError(`It must be one of ${known.join(", ")}.${hint}`);
}

const pairOf =
  (form: string) =>
  (pair: string, earlier: Record<string, string> = {}): Record<string, string> => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new InvalidArgumentError(`It must have the form ${form}.`);
    return { ...earlier, [name]: value };
  };

export function withReportFlags(command: Command): Command {
  return command
    .optionsGroup("Reports:")
    .option("--verbose", "show every scenario, finding and table in full, and what does not apply")
    .option("--json <file>", "write a JSON report; - is stdout")
    .option("--junit <file>", "write JUnit XML; - is stdout")
    .option("--html <file>", "write a self-contained HTML report; - is stdout")
    .option("--baseline <file>", "known findings, which do not fail the run")
    .option("--update-baseline", "write this run's findings to the baseline")
    .option("--strict", "warnings fail the run, and cancellation must be exercised")
    .option("--config <file>", "the config file (default: acp-check.config.json, if it is there)");
}

export function withSnapshotFlags(command: Command, hasDefault = true): Command {
  const usual = hasDefault ? ` (default: ${DEFAULT_SNAPSHOT}, if it is there)` : "";
  return command
    .optionsGroup("Catching regressions:")
    .option("--snapshot <file>", `accepted facts to compare the agent with${usual}`)
    .option(
      "--update-snapshot",
      "accept what this run sees, and write it to the snapshot; with one, a run plays more scenarios",
    );
}

export function withBudgetFlag(command: Command): Command {
  return command.option(
    "--cancel-budget <time>",
    "from cancel to response; over it is an error (default: over 1s is a warning)",
  );
}

export function withProtocolFlag(command: Command): Command {
  return command.option("--protocol <version>", "the version to offer: 1, 2 or both (default: 1)", protocol);
}

export function withClientFlag(command: Command): Command {
  return command.option(
    "--client <name>",
    `the client to play: ${CLIENT_NAMES.join(", ")} or all; repeatable (default: desktop)`,
    client,
  );
}

/** What it takes to start an agent and open a session. */
export function withLaunchFlags(command: Command): Command {
  return withProtocolFlag(command.optionsGroup("The agent:"))
    .option("--timeout <time>", "for one reply or turn (default: 60s, and 30s in init)")
    .option("--startup-timeout <time>", "for the reply to initialize (default: 30s)")
    .option("--env <NAME=value>", "set a variable for the agent; repeatable", pairOf("NAME=value"))
    .option("--copy-home <path>", "copy this file or folder of your HOME into the agent's new one; repeatable", gather)
    .addOption(new Option("--own-home", "give the agent your own HOME").conflicts("copyHome"))
    .option("--allow-host <host>", "let requests to this host pass the gateway; repeatable", gather)
    .option("--model-port <n>", "serve the scripted model on this port, for a daemon", port)
    .option("--auth-method <id>", "log in with this method")
    .option("--mode <id>", "select this mode in each new session")
    .option("--set <option=value>", "choose a config option in each new session; repeatable", pairOf("option=value"))
    .option("--agent <id>", "launch the agent from Desktop's local registry")
    .option("--registry <file>", "the registry, if it is not in its usual place")
    .option("--trace-dir <dir>", "save a trace of each scenario");
}

export function withAgentFlags(command: Command): Command {
  return withBudgetFlag(withClientFlag(withLaunchFlags(command)))
    .option("--scripted-model", "the agent must use the scripted model")
    .addOption(
      new Option("--real-model", "use the agent's own model, HOME and network, which may cost money").conflicts([
        "scriptedModel",
        "modelPort",
      ]),
    )
    .addOption(new Option("--permissions <answer>", "whether a tool may ever be allowed").choices(["allow", "reject"]));
}

export function withSuiteFlags(command: Command): Command {
  return command
    .optionsGroup("Scenarios:")
    .option("--only <glob>", "run only these, such as cancel or cancel/mid-stream; repeatable", gather)
    .option("--skip <glob>", "leave these out; repeatable", gather)
    .option("--include <glob>", "add opt-in scenarios; repeatable", gather)
    .option("--scenario <file>", "add a scenario file, or a folder of them; repeatable", gather)
    .option("--shard <i/n>", "play one part of the run; lint of all the parts' traces gives the whole report")
    .option("--repeat <n>", "trials of each cancellation scenario", count)
    .option("--jobs <n>", "scenarios at work at one time", count)
    .option("--isolate", "a new process for every scenario, even if the agent is dear to start")
    .option("--bail", "stop as soon as one scenario has failed the run")
    .optionsGroup("In place of the scenarios:")
    .option("--explore <time>", "run generated conversations for this long, then shrink what failed")
    .option("--seed <n>", "generate the conversations of an earlier --explore again", seed)
    .option("--replay <trace>", "run a recorded conversation again")
    .option("--save-scenarios <dir>", "write what was shrunk, replayed or saved in the workbench as scenario files");
}

export function withServeModelFlag(command: Command): Command {
  return command
    .optionsGroup("For a real editor:")
    .option("--serve-model", "start no agent, and serve the scripted model with the replies of your scenario files");
}

export function withWatchFlags(command: Command): Command {
  return command
    .optionsGroup("Watching:")
    .option("--watch", "run again when the agent's program changes, or on a key press")
    .option("--watch-path <path>", "also watch this file or folder; repeatable", gather);
}

export function withWorkbenchFlags(command: Command): Command {
  return command
    .optionsGroup("The workbench:")
    .option("--ui", "talk to the agent in a browser, and play its model by hand")
    .option("--cwd <dir>", "with --ui, a folder of yours for the sessions, in place of a temporary one");
}
