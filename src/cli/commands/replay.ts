import { basename, extname } from "node:path";
import { PROFILES, titlesOf } from "../../client/profiles/index.js";
import { type ClientName, clientsIn } from "../../client/profiles/names.js";
import { scenarioOf } from "../../drive/steps/scenario.js";
import type { ScenarioData } from "../../drive/steps/types.js";
import { scenarioText } from "../../drive/steps/write-file.js";
import { tryFirstTurn } from "../../features/init/try-agent.js";
import { type Recording, readRecording } from "../../features/replay/recording.js";
import { stepsFrom } from "../../features/replay/to-steps.js";
import type { Report } from "../../judge/results.js";
import { HARMLESS_COMMANDS } from "../../protocol/methods.js";
import type { CheckOptions } from "../../run/options.js";
import { runScenarios } from "../../run/run-scenarios.js";
import { withServices } from "../../run/services.js";
import { redactorFor, settingsOf } from "../../run/settings.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { counted, inert, listed, slugOf } from "../../support/text.js";
import type { CheckRun } from "../check-once.js";
import type { Choices } from "../config.js";
import { costNotice } from "../cost-notice.js";
import { filesOf, launchOf } from "../launch.js";
import { prepareScenarioFolder, saveScenario } from "../output-file.js";
import { showProgress } from "../progress.js";
import { prepareReporting, type Reporting } from "../reporting.js";

export async function replayOnce(run: CheckRun): Promise<Report> {
  const { choices, signal } = run;
  const { replay: path = "" } = choices;
  const launch = await launchOf(choices);
  const reporting = await prepareReporting(choices, [path, ...filesOf(launch.command, choices)]);
  const options = { ...reporting.options, ...launch, signal };
  const recording = await readRecording(path, redactorFor(settingsOf(options)));
  const report = await withServices(options, (served) => replay(recording, served, run, reporting));
  await reporting.deliver(report);
  return report;
}

interface Replay extends Pick<CheckOptions, "protocol"> {
  client: ClientName[] | undefined;
  data: ScenarioData;
  remarks: string[];
}

export async function scenarioFrom(recording: Recording, options: CheckOptions, choices: Choices): Promise<Replay> {
  const { replay: path = "" } = choices;
  const settings = settingsOf(options);
  const protocol = options.protocol ?? recording.version;
  // What a config says is for the suite.
  const clients = clientsIn(choices.clientByFlag ?? recording.client);
  const client = choices.clientByFlag || recording.client !== "desktop" ? clients : undefined;
  // The steps are written before they are played, and an agent with no model cannot play scripted ones.
  const tried = settings.mayLackModel
    ? await tryFirstTurn({ ...options, protocol, client, traceDir: undefined })
    : undefined;
  const { steps, remarks, omissions } = stepsFrom(recording, {
    clients: clients.map((name) => PROFILES[name]),
    scriptedModel: settings.scriptedModel && !tried?.agentFacts.hasNoModel,
    isInOwnHome: !settings.recipe.home,
    harmlessCommands: [...HARMLESS_COMMANDS, ...settings.slashCommands],
  });
  if (!steps.some((step) => "prompt" in step))
    throw new UsageError([`${path} holds no prompt to replay.`, ...omissions].join(" "));
  const data = {
    id: `found/${slugOf(basename(path, extname(path)))}`,
    summary: `A replay of ${basename(path)}`,
    client: client?.length === 1 ? client[0] : client,
    steps,
  };
  return { data, remarks, protocol, client };
}

async function replay(
  recording: Recording,
  options: CheckOptions,
  { choices, rerun }: CheckRun,
  reporting: Reporting,
): Promise<Report> {
  const { replay: path = "", saveScenarios: folder } = choices;
  const { data, remarks, protocol, client } = await scenarioFrom(recording, options, choices);
  const lines = [
    `Replaying ${path} as ${counted(data.steps.length, "step")}${client ? `, with the ways of ${listed(titlesOf(client))}` : ""}.`,
  ];
  if (folder !== undefined) {
    const text = scenarioText(data, remarks);
    if (Buffer.byteLength(text) > LIMITS.scenarioFileBytes)
      throw new UsageError(
        `As a scenario, ${path} is larger than the limit of ${showBytes(LIMITS.scenarioFileBytes)}. Record a shorter conversation.`,
      );
    prepareScenarioFolder(folder);
    lines.push(
      `They are saved as ${saveScenario(folder, data.id, text).file}, to run with --scenario${recording.version === 2 ? " and --protocol 2" : ""}.`,
    );
  }
  reporting.screen.print([inert(lines.join(" ")), ...costNotice([scenarioOf(data)], { ...choices, client })]);

  const progress = await showProgress(reporting.screen, choices.verbose);
  const report = await runScenarios(
    [{ ...scenarioOf(data), file: path }],
    { ...options, protocol, client },
    {
      rerun: (_, role) => rerun(["--replay", path, ...role]),
      observers: [progress, ...reporting.observers],
    },
  ).finally(progress.stop);
  report.notices.push(...remarks);
  return report;
}
