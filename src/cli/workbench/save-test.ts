// "Save as test": the only thing that the page can have written.
import { scenarioText } from "../../drive/steps/write-file.js";
import { LedTurn } from "../../features/workbench/led-turn.js";
import { stepsOf } from "../../features/workbench/to-test.js";
import { SYSTEM } from "../../machine/system/index.js";
import type { Saved } from "../../report/html/viewer/workbench/data.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { lineFor, listed, slugOf } from "../../support/text.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { prepareScenarioFolder, saveScenario } from "../output-file.js";
import type { BenchConversation } from "./conversation.js";

export interface SaveTerms {
  folder: string;
  redactor: Redactor;
  rerun(flags: string[]): string[];
}

export function saveTest(
  { chat, view, settings }: BenchConversation,
  { name, turns }: { name: string; turns: number[] },
  { folder, redactor, rerun }: SaveTerms,
): Saved {
  const isChosen = (turn: LedTurn): boolean => turns.includes(turn.number) && turn.result !== undefined;
  const acts = chat?.acts.filter((act) => !(act instanceof LedTurn) || isChosen(act)) ?? [];
  acts.length = acts.findLastIndex((act) => act instanceof LedTurn) + 1;
  if (acts.length === 0) throw new UsageError("A test needs a turn that has ended since the last Reload.");
  if (acts.length > LIMITS.steps)
    throw new UsageError(`A scenario has at most ${LIMITS.steps} steps. Choose fewer turns.`);
  const { client, protocolVersion, scriptedModel, workspace } = settings;
  const cwd = view.conversation.connection.workspace ?? "";
  const { steps, remarks } = stepsOf(acts, { cwd, redactor, hasScriptedModel: scriptedModel });
  if (workspace !== undefined)
    remarks.push("It runs in an empty workspace. Add the files that it needs as `file` steps.");
  const id = `saved/${slugOf(name)}`;
  const data = { id, summary: redactor.text(name), client: client.name === "desktop" ? undefined : client.name, steps };
  const text = scenarioText(JSON.parse(JSON.stringify(data)), remarks);
  if (Buffer.byteLength(text) > LIMITS.scenarioFileBytes)
    throw new UsageError(
      `That is more than the limit of ${showBytes(LIMITS.scenarioFileBytes)} for a scenario. Choose fewer turns.`,
    );
  prepareScenarioFolder(folder);
  const saved = saveScenario(folder, id, text);
  const cited = view.judged.turns.flatMap(({ number, findings }) => (turns.includes(number) ? findings : []));
  const failing = view.judged.findings.filter((finding) => finding.failsRun && cited.includes(finding.id));
  if (failing.length > 0)
    remarks.push(
      `Every rule judges a test too, so this one fails until ${listed([...new Set(failing.map(({ rule }) => rule))])} is mended. It expects what happened, so correct its \`expect\` then, or save it again.`,
    );
  const flags = ["--scenario", saved.file, "--only", saved.id, ...(protocolVersion === 2 ? ["--protocol", "2"] : [])];
  return { ...saved, remarks, command: lineFor(SYSTEM.name, redactor.words(rerun(flags))) };
}
