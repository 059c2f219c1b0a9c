import { once } from "node:events";
import { createJob } from "../../drive/job.js";
import { type Cue, cuesIn } from "../../features/serve-model/cues.js";
import { ServedModel } from "../../features/serve-model/served-model.js";
import { MODEL_URL } from "../../machine/agent/launch.js";
import { SYSTEM } from "../../machine/system/index.js";
import { Workspace } from "../../machine/workspace.js";
import { Dummies } from "../../model/dummies.js";
import { pointedAtModel, withoutProxyForLoopback } from "../../model/environment.js";
import { serveModelOn } from "../../model/gateway/gateways.js";
import { scenarioPaths } from "../../run/scenario-files.js";
import { PROMPTS } from "../../run/settings.js";
import { reasonOf, UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { inert, lineFor, show } from "../../support/text.js";
import { type Choices, withConfig } from "../config.js";
import { errorText, stopOnSignals } from "../exit.js";
import { flagOf } from "../launch.js";
import { screenOn } from "../screen.js";

const OWN_FLAGS = ["serveModel", "modelPort", "scenario", "config", "scriptedModel"];

/** Only the variables go to stdout, so that it can be saved and read by a shell. */
export async function serveModelCommand(flags: Choices): Promise<number> {
  const foreign = Object.keys(flags).find((key) => !OWN_FLAGS.includes(key)) as keyof Choices | undefined;
  if (foreign)
    throw new UsageError(
      `--serve-model starts no agent, so ${foreign === "command" ? "a command" : flagOf(foreign)} does not go with it. It takes --model-port, --scenario and --config.`,
    );
  const choices = await withConfig(flags);
  const { scenarios, scenario, folder, modelPort, modelTools = {} } = choices;
  const cwd = process.cwd();
  const { cues, repeats } = cuesIn(scenarioPaths({ patterns: scenarios, folder }, { patterns: scenario }), {
    cwd,
    prompts: { ...PROMPTS, ...choices.prompts },
    // Nobody types a mark.
    servesModel: false,
    mark: () => "",
  });
  const { print, paint } = screenOn("stderr");
  const say = (line: string): void => print([`${paint.dim(new Date().toTimeString().slice(0, 8))}  ${inert(line)}`]);
  const fail = (error: unknown): void => say(`A request could not be served: ${errorText(reasonOf(error))}`);
  const { scratch } = new Workspace(undefined);
  const model = new ServedModel({
    cues,
    overrides: modelTools,
    workspace: cwd,
    job: (options) => createJob(scratch, options),
    say,
    fail,
  });
  const onTooLarge = (): void => say(`A request is larger than the limit of ${showBytes(LIMITS.modelRequestBytes)}.`);
  const signal = stopOnSignals();
  const server = await serveModelOn(modelPort, (request, body, response) => model.route(request, body, response), {
    onFault: fail,
    onTooLarge,
  });
  print([`The scripted model is at ${server.url}. Start your editor, or just its agent, with these variables:`, ""]);
  screenOn("stdout").print(variableLines(server.url, choices));
  print([
    "",
    "An agent that reads none of them goes on using its own model, which may cost money.",
    ...cueLines(cues, repeats).map(inert),
    "Ctrl-C stops.",
    "",
  ]);
  if (!signal.aborted) await once(signal, "abort");
  server.close();
  return signal.reason;
}

function variableLines(url: string, { env = {}, command = [] }: Choices): string[] {
  const { NO_PROXY, no_proxy } = withoutProxyForLoopback(process.env);
  const own = Object.entries(env).filter(([, value]) => value.includes(MODEL_URL));
  const variables = {
    ...pointedAtModel({}, url, new Dummies(process.env, [...command, ...Object.entries(env).flat()])),
    NO_PROXY,
    no_proxy,
    ...Object.fromEntries(own.map(([name, value]) => [name, value.replaceAll(MODEL_URL, url)])),
  };
  const verb = SYSTEM.name === "windows" ? "set" : "export";
  return Object.entries(variables).map(([name, value]) => inert(lineFor(SYSTEM.name, [verb, `${name}=${value}`])));
}

function cueLines(cues: Cue[], repeats: Cue[]): string[] {
  if (cues.length === 0)
    return ["Every prompt gets one fixed answer. With --scenario <file>, its prompts get their replies."];
  const line = ({ prompt, file }: Cue): string => `  ${show(prompt, 200)}  ${file}`;
  return [
    "These prompts get their replies, and any other a fixed answer:",
    ...cues.map(line),
    ...repeats.map((cue) => `${line(cue)}  is not played, since it has the words of one above`),
  ];
}
