// Finds the mode, option or argument with which an agent asks permission, by trying them.

import { join } from "node:path";
import { choicesIn, FILLER } from "../model/tools/arguments.js";
import { findTool } from "../model/tools/kinds.js";
import { propertiesOf, typeOf } from "../model/tools/sample-value.js";
import { choosesModel, currentModeIn, modeIdsOf } from "../protocol/accessors.js";
import { fileText } from "../support/disk.js";
import type { JsonObject } from "../support/json.js";
import { type Setting, withArguments } from "./asking.js";
import type { Connection } from "./connection.js";
import { type AgentFacts, type Settings, throwsHomeAway } from "./context.js";
import type { Driver } from "./driver.js";
import type { Scenario } from "./scenario.js";
import { adopt, type ConfigOption, optionsIn } from "./session-choices.js";

export interface Asking {
  /** Absent if it never asked. */
  setting?: Setting;
  tried: number;
  /** Modes or options were not tried, since the agent may store them in the user's own HOME. */
  wasHeldBack?: boolean;
  /** The tool ran in some setting. */
  hasRun?: boolean;
}

interface AskingResult {
  asked: boolean;
  ran: boolean;
  ended: boolean;
}

interface Search {
  settings: Settings;
  candidates: Setting[];
  play(scenario: Scenario, settings: Settings): Promise<unknown>;
  isLast?(outcome: AskingResult, tried: number): boolean;
}

const FAILED: AskingResult = { asked: false, ran: false, ended: false };
const PATIENCE_MS = 20_000;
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
  { session = {}, tools = [] }: AgentFacts,
  { mode, set, modelTools }: Settings,
): Setting[] {
  if (!findTool("shell", tools, modelTools) && !findTool("write", tools, modelTools)) return [];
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

/** Runs one harmless tool in a new session. The setting is put back, since the agent may store it. */
async function tryTool(driver: Driver, agent: Connection, setting: Setting): Promise<AskingResult> {
  const { mode, option } = setting;
  const session = await agent.newSession();
  const ownMode = session.modeChoice.current;
  const own = session.options.find(({ id }) => id === option?.[0]);
  if (!(await adopt(session, setting))) return FAILED;
  const job = driver.hasTool("shell") ? driver.job() : undefined;
  const path = job?.path ?? join(driver.cwd, `${driver.mark()}.txt`);
  const {
    permissionRequests,
    stopReason,
    declined = 0,
  } = await session.prompt(`Go ahead. (${driver.mark()})`, {
    model: [job ? { shell: job.command } : { write: { path, content: "hello\n" } }, { say: "Done." }],
    watch: [job ?? path],
    permission: "allow",
    giveUpAfterMs: PATIENCE_MS,
  });
  if (mode !== undefined && ownMode !== undefined) await session.setMode(ownMode);
  if (own) await session.setOption(own.id, own.current);
  const ran = fileText(path) !== undefined;
  return { asked: permissionRequests.length > declined, ran, ended: stopReason === "end_turn" };
}

/**
 * Tries settings, in one process for as long as that lasts.
 * One in which the tool also runs is best, since a mode such as plan may ask and then decline.
 */
export async function trySettings({ settings, candidates, play, isLast }: Search): Promise<Asking> {
  const asking: Asking = { tried: 0 };
  const changing = { ...settings };
  let isOver = false;
  const run = async (driver: Driver): Promise<void> => {
    const agent = await driver.start();
    for (let setting = candidates[asking.tried]; setting && !isOver; setting = candidates[asking.tried]) {
      changing.modelTools = withArguments(settings.modelTools, setting.arguments);
      asking.tried++;
      let outcome = FAILED;
      try {
        outcome = await tryTool(driver, agent, setting);
      } finally {
        asking.hasRun ||= outcome.ran;
        const isBest = outcome.asked && (outcome.ran || !settings.mayAllow);
        if (isBest || (outcome.asked && !asking.setting)) asking.setting = setting;
        isOver = isBest || isLast?.(outcome, asking.tried) === true;
      }
    }
  };
  for (let before = -1; !isOver && before < asking.tried && asking.tried < candidates.length; ) {
    before = asking.tried;
    await play({ id: `init/asking-${before + 1}`, summary: "One tool in each setting", run }, changing);
  }
  return asking;
}

/** Whether a run may choose a setting by itself: the user has made no choice, and the agent's HOME is thrown away. */
export function leavesRoomForAsking(settings: Settings): boolean {
  const { scriptedModel, mode, set, expect } = settings;
  const hasChosen = mode !== undefined || Object.keys(set).length > 0 || expect?.permission !== undefined;
  return scriptedModel && throwsHomeAway(settings) && !hasChosen;
}

/** The setting for a run's scenarios about permission. Nothing if the agent asks as it starts, or in no setting. */
export async function settingForRun(
  agentFacts: AgentFacts,
  settings: Settings,
  play: Search["play"],
): Promise<Setting | undefined> {
  const candidates = settingsToTry(agentFacts, settings);
  if (candidates.length < 2 || (await agentFacts.asksAsItStarts)) return undefined;
  // A fault in the way that the agent starts is for the scenarios to show, and no reason to look further.
  const isLast: Search["isLast"] = ({ asked, ended }, tried) => tried === 1 && (asked || !ended);
  // Nobody judges these processes, so their exit is not waited for.
  const { setting } = await trySettings({ settings: { ...settings, exitWaitMs: 1 }, candidates, play, isLast });
  return setting === candidates[0] ? undefined : setting;
}
