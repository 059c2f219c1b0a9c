// The scenarios that the workbench can play: the user's own, those that were saved in it, and the built-in ones.
import { globSync } from "tinyglobby";
import type { Scenario } from "../../drive/scenario.js";
import { scenarioOf } from "../../drive/steps/scenario.js";
import { readRecording } from "../../features/replay/recording.js";
import type { Playable } from "../../report/html/viewer/workbench/data.js";
import type { CheckOptions } from "../../run/options.js";
import { guardScenario } from "../../run/own-code.js";
import { scenariosFor } from "../../run/select.js";
import { redactorFor, settingsOf } from "../../run/settings.js";
import { fileText } from "../../support/disk.js";
import { UsageError } from "../../support/errors.js";
import { listed, show } from "../../support/text.js";
import type { CheckRun } from "../check-once.js";
import { scenarioFrom } from "../commands/replay.js";
import { costNotice } from "../cost-notice.js";
import { scenarioFilesOf } from "../modules.js";

const USUAL_FOLDER = "acp";

/** The folder may hold other things too. */
const savedIn = (folder: string): string[] =>
  globSync("*.yaml", { cwd: folder, absolute: true }).filter((file) => /^id: saved\//m.test(fileText(file) ?? ""));

export class Library {
  playable: Playable[] = [];
  private all: Scenario[] = [];
  private readonly replayed: Scenario[] = [];

  constructor(
    private readonly run: CheckRun,
    private readonly options: CheckOptions,
  ) {}

  /** Where tests are saved. */
  get folder(): string {
    return this.run.choices.saveScenarios ?? USUAL_FOLDER;
  }

  /** Gives the scenario that the flags name to begin with, as a finding's Rerun line does. */
  async open(): Promise<Scenario | undefined> {
    const { options } = this;
    const { choices } = this.run;
    if (choices.replay !== undefined) {
      const recording = await readRecording(choices.replay, redactorFor(settingsOf(options)));
      const { data, protocol } = await scenarioFrom(recording, options, choices);
      this.replayed.push({ ...scenarioOf(data), file: choices.replay, protocolVersion: protocol === 2 ? 2 : 1 });
    }
    await this.read();
    const named = choices.only ? scenariosFor(this.all, { ...options, extraScenarios: [] }) : this.replayed;
    if (named.length > 1)
      throw new UsageError(
        `The workbench opens on one scenario, and --only matches ${listed(named.map(({ id }) => id))}.`,
      );
    return named[0];
  }

  /** As its file is now. */
  async named(id: string): Promise<Scenario> {
    await this.read();
    const scenario = this.all.find((known) => known.id === id);
    if (!scenario) throw new UsageError(`There is no scenario ${show(id)}.`);
    return scenario;
  }

  async read(): Promise<void> {
    const { choices, suites } = this.run;
    const files = [...(choices.scenario ?? []), ...savedIn(this.folder)];
    const own = [
      ...(await scenarioFilesOf({ ...choices, scenario: files })),
      ...this.replayed,
      ...(this.options.extraScenarios ?? []).map(guardScenario),
    ];
    this.all = [...own, ...suites.toSorted((a, b) => a.id.localeCompare(b.id))];
    this.playable = this.all.map((scenario) => ({
      id: scenario.id,
      summary: scenario.summary,
      isOwn: own.includes(scenario),
      cost: costNotice([scenario], choices)[0],
    }));
  }
}
