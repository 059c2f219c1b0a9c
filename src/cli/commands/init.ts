import { existsSync, lstatSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Setting, withArguments } from "../../drive/asking.js";
import { type FirstTurn, findAsking, tryFirstTurn } from "../../features/init/try-agent.js";
import { SYSTEM } from "../../machine/system/index.js";
import { findTool } from "../../model/tools/kinds.js";
import { askingLines, firstTurnLines, toolLines } from "../../report/first-steps.js";
import { withServices } from "../../run/services.js";
import { redactorFor, settingsOf } from "../../run/settings.js";
import { UsageError } from "../../support/errors.js";
import { inert, lineFor } from "../../support/text.js";
import { checkWritable, createWhole } from "../../support/whole-file.js";
import { type Choices, DEFAULT_CONFIG, inConfigWords, withConfig } from "../config.js";
import { EXIT, exitCodeOf, stopOnSignals } from "../exit.js";
import { invocation, isProjectsOwn, NAME, npxFromGit, ownFolder } from "../invocation.js";
import { launchOf } from "../launch.js";
import { screenOn } from "../screen.js";
import { STARTER_KEYS, type Starter, starterLines, starterText } from "../starter-config.js";
import { withoutSecrets } from "../starter-secrets.js";

/** An agent that has not found the scripted model may retry another for minutes. */
const TURN_TIMEOUT = "30s";

export async function initCommand({ config: path = DEFAULT_CONFIG, ...flags }: Choices): Promise<number> {
  const folder = resolve(dirname(path));
  const hasConfig = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  if (!hasConfig) checkWritable(path, "the config");
  if (!hasConfig && !flags.command && !flags.agent)
    throw new UsageError("No agent to try. Give its command, as in `acp-check init -- ./my-agent`.");
  const typed = { ...flags, ...(flags.command && { command: flags.command.map((word) => seenFrom(folder, word)) }) };
  const choices = hasConfig ? await withConfig({ ...flags, config: path }) : { ...inConfigWords(typed), folder };
  const signal = stopOnSignals();
  // Its rules and baseline are for runs, and may name modules that are not loaded here.
  const { rules: _rules, baseline: _baseline, expect: _expect, ...launching } = choices as Choices;
  const given = {
    timeout: TURN_TIMEOUT,
    ...launching,
    ...(await launchOf(choices)),
    scriptedModel: choices.scriptedModel || undefined,
    traceDir: flags.traceDir,
    signal,
  };
  const { print, paint } = screenOn("stdout");
  const redactor = redactorFor(settingsOf(given));
  const say = (...lines: string[]): void => print(lines.map((line) => redactor.text(line)));
  const stop = (): number => {
    say(
      "",
      `${hasConfig ? `${inert(path)} was left as it is` : "init wrote no config"}. Run it again when that is done.`,
    );
    return exitCodeOf({ verdict: "inconclusive" }, signal);
  };

  say(inert(`Trying ${lineFor(SYSTEM.name, redactor.words(given.command))}, with acp-check as its model.`), "");
  const { first, asking } = await withServices(given, async (served) => {
    const first = await tryFirstTurn(served);
    if (!signal.aborted) say(...firstTurnLines(first, paint));
    if (signal.aborted || first.obstacle) return { first };
    const { options, agentFacts } = first;
    if (!agentFacts.hasNoModel) say(...toolLines(first, paint));
    const canTry = (["shell", "write"] as const).some((kind) =>
      findTool(kind, agentFacts.tools ?? [], options.modelTools ?? {}),
    );
    return { first, asking: canTry && options.permissions !== "reject" ? await findAsking(first) : undefined };
  });
  if (signal.aborted) return signal.reason;
  if (first.obstacle) return stop();
  if (asking) say(...askingLines(asking, paint));

  const wanted = starterOf({ ...choices, ...typed }, first, asking?.setting);
  say("", ...(hasConfig ? await compare(path, wanted, flags) : write(path, wanted)));
  say("", ...howToRun(path));
  return EXIT.pass;
}

/** A word that names a file, as a config in `folder` must write it. */
function seenFrom(folder: string, word: string): string {
  if (folder === process.cwd() || isAbsolute(word) || !/[./\\]/.test(word) || !existsSync(word)) return word;
  return `./${relative(folder, word).replaceAll("\\", "/")}`;
}

function starterOf(
  choices: Choices,
  { options: found, agentFacts }: FirstTurn,
  { mode, option, arguments: added }: Setting = {},
): Starter {
  const unlessEmpty = <Map extends object>(map: Map): Map | undefined =>
    Object.keys(map).length > 0 ? map : undefined;
  return {
    ...choices,
    registry: choices.registry && resolve(choices.registry),
    protocol: found.protocol,
    scriptedModel: agentFacts.hasNoModel ? undefined : true,
    env: unlessEmpty({ ...choices.env }),
    authMethod: found.authMethod,
    mode: mode ?? choices.mode,
    set: unlessEmpty({ ...choices.set, ...Object.fromEntries(option ? [option] : []) }),
    modelTools: unlessEmpty(withArguments(choices.modelTools, added)),
  };
}

function write(path: string, wanted: Starter): string[] {
  const { starter, advice } = withoutSecrets(wanted);
  createWhole(path, starterText(starter, dirname(path)));
  return [`Wrote ${path}.`, ...advice].map(inert);
}

async function compare(path: string, wanted: Starter, flags: Choices): Promise<string[]> {
  const own = await withConfig({ config: path });
  const isOther = (key: keyof Starter): boolean =>
    wanted[key] !== undefined && !isDeepStrictEqual(wanted[key], own[key]) && (key !== "command" || !!flags.command);
  const others: Starter = Object.fromEntries(STARTER_KEYS.filter(isOther).map((key) => [key, wanted[key]]));
  const { starter, advice } = withoutSecrets({ ...others, secrets: own.secrets });
  const lines = starterLines({
    ...starter,
    ...(isDeepStrictEqual(starter.secrets, own.secrets) && { secrets: undefined }),
  });
  if (lines.length === 0) return [inert(`${path} is there already, and has all that the agent needs.`)];
  return [
    `${path} is there already, and was left as it is. Put these in it:`,
    ...lines.map((line) => `  ${line}`),
    ...advice,
  ].map(inert);
}

function howToRun(path: string): string[] {
  const config = resolve(path) === resolve(DEFAULT_CONFIG) ? [] : ["--config", path];
  const self = isProjectsOwn() ? ["npx", "--no-install", NAME] : npxFromGit();
  const step = self && lineFor("linux", [...self, ...config, "--junit", "acp.xml", "--html", "acp.html"]);
  const inCi = step
    ? ["In GitHub Actions, add this step after the one that builds it:", `  - run: ${step}`]
    : [`To check it in CI, see ${join(ownFolder(), "docs", "ci.md")}`];
  const command = (...flags: string[]): string => `  ${lineFor(SYSTEM.name, [...invocation(), ...config, ...flags])}`;
  return [
    "Check the agent with:",
    command(),
    "To catch regressions, write its snapshot and commit that file. Each later run is compared with it:",
    command("--update-snapshot"),
    ...inCi,
  ].map(inert);
}
