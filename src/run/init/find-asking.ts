// Finds the mode, option or argument with which an agent asks permission, by trying them.

import { join } from "node:path";
import type { AgentProfile } from "../../driver/context.js";
import type { Driver } from "../../driver/driver.js";
import { type ConfigOption, optionsIn } from "../../driver/session-choices.js";
import { choosesModel, currentModeIn, modeIdsOf } from "../../protocol/accessors.js";
import { propertiesOf, typeOf } from "../../stubs/model/sample-value.js";
import { choicesIn, FILLER } from "../../stubs/model/tool-arguments.js";
import { findTool, type ToolOverrides } from "../../stubs/model/tools.js";
import { fileText } from "../../support/file-text.js";
import type { JsonObject } from "../../support/json.js";
import type { CheckOptions } from "../options.js";
import { Run } from "../run.js";

/** One way to set the agent up. With nothing in it, the way in which it starts. */
export interface Setting {
  mode?: string;
  option?: [id: string, value: string | boolean];
  /** For the shell tool. */
  arguments?: JsonObject;
}

export interface Asking {
  /** Absent if it never asked. */
  setting?: Setting;
  tried: number;
}

const MOST_TRIED = 12;
const NEVER_ASKS = /yolo|bypass|full.?access|danger|dont.?ask|never/i;
const MAY_ASK = /ask|default|manual|approv|confirm|normal|request|untrusted/i;
const ABOUT_ASKING = /permi|approv|(^|[^a-z])ask|confirm|sandbox|trust|safe|yolo|autonom/i;
const ESCALATES = /escalat|unsandbox|disable.?sandbox|requires?.?approval/i;

const likeliestFirst = (values: string[]): string[] =>
  values.filter((value) => !NEVER_ASKS.test(value)).sort((a, b) => Number(MAY_ASK.test(b)) - Number(MAY_ASK.test(a)));

/** The arguments with which a model asks to leave a sandbox, in which a command needs no permission. */
function escalation(parameters: unknown): JsonObject | undefined {
  const properties = propertiesOf(parameters);
  const reason = Object.keys(properties).find((name) => /^(justification|reason)$/i.test(name));
  for (const [name, schema] of Object.entries(properties)) {
    const value =
      choicesIn(schema).find((choice) => ESCALATES.test(choice)) ??
      (typeOf(schema) === "boolean" && ESCALATES.test(name));
    if (value) return { [name]: value, ...(reason && { [reason]: FILLER }) };
  }
  return undefined;
}

export function settingsToTry(
  { session = {}, tools = [] }: AgentProfile,
  { mode, set = {}, modelTools = {} }: Partial<CheckOptions>,
): Setting[] {
  const options = optionsIn(session);
  const modeOption = options.find(({ category }) => category === "mode");
  const isChosen = mode !== undefined || (modeOption !== undefined && modeOption.id in set);
  const allModes = isChosen ? [] : (modeOption?.choices ?? modeIdsOf(session.modes));
  const modes = [
    {},
    ...likeliestFirst(allModes.filter((other) => other !== currentModeIn(session))).map((other) => ({ mode: other })),
  ];
  const isAboutAsking = ({ id, category, choices }: ConfigOption): number =>
    Number(ABOUT_ASKING.test([id, category, ...choices].join(" ")));
  const ofOptions = options
    .filter((option) => option !== modeOption && !(option.id in set))
    .filter((option) => !choosesModel(option) && option.category !== "thought_level")
    .sort((a, b) => isAboutAsking(b) - isAboutAsking(a))
    .flatMap(({ id, current, choices }) =>
      (typeof current === "boolean" ? [!current] : likeliestFirst(choices.filter((choice) => choice !== current))).map(
        (value): Setting => ({ option: [id, value] }),
      ),
    );
  const added = modelTools.shell?.arguments ? undefined : escalation(findTool("shell", tools, modelTools)?.parameters);
  const escalated = added ? modes.map((setting) => ({ ...setting, arguments: added })) : [];
  return [...modes, ...ofOptions.slice(0, MOST_TRIED / 2), ...escalated].slice(0, MOST_TRIED);
}

export const withArguments = (overrides: ToolOverrides = {}, added: JsonObject | undefined): ToolOverrides =>
  added ? { ...overrides, shell: { ...overrides.shell, arguments: added } } : overrides;

/** Runs one harmless tool. The setting is put back, since the agent may store it. */
async function tryTool(driver: Driver, { mode, option }: Setting): Promise<{ asked: boolean; ran: boolean }> {
  const session = await driver.open();
  const ownMode = session.modeChoice.current;
  const own = session.options.find(({ id }) => id === option?.[0]);
  const change = mode !== undefined ? session.setMode(mode) : option && session.setOption(...option);
  if (change && !(await change).result) return { asked: false, ran: false };
  const job = driver.hasTool("shell") ? driver.job() : undefined;
  const path = job?.path ?? join(driver.cwd, "hello.txt");
  const { permissionRequests } = await session.prompt(`Go ahead. (${driver.mark()})`, {
    model: [job ? { shell: job.command } : { write: { path, content: "hello\n" } }, { say: "Done." }],
    watch: [job ?? path],
    permission: "allow",
  });
  if (mode !== undefined && ownMode !== undefined) await session.setMode(ownMode);
  if (own) await session.setOption(own.id, own.current);
  return { asked: permissionRequests.length > 0, ran: fileText(path) !== undefined };
}

/** A setting in which the tool also runs is best, since one such as plan may ask and then decline. */
export async function findAsking(options: CheckOptions, profile: AgentProfile): Promise<Asking> {
  const run = new Run({ ...options, isolate: true }, {});
  Object.assign(run.profile, profile);
  const asking: Asking = { tried: 0 };
  try {
    for (const setting of settingsToTry(profile, options)) {
      let outcome = { asked: false, ran: false };
      const tryIt = async (driver: Driver): Promise<void> => {
        outcome = await tryTool(driver, setting);
      };
      const settings = { ...run.settings, modelTools: withArguments(options.modelTools, setting.arguments) };
      await run.play({ id: `init/asking-${++asking.tried}`, summary: "One tool", run: tryIt }, asking.tried, {
        settings,
      });
      if (outcome.asked && outcome.ran) return { ...asking, setting };
      if (outcome.asked) asking.setting ??= setting;
      if (run.isStopped) break;
    }
    return asking;
  } finally {
    await run.close();
  }
}
