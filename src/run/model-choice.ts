// Whose model and HOME an agent gets.

import { isAbsolute } from "node:path";
import type { Settings } from "../drive/context.js";
import { readHomeCopies } from "../machine/agent/home-copies.js";
import { MODEL_URL, type Recipe, textsOf } from "../machine/agent/launch.js";
import { allowedHost } from "../model/gateway/hosts.js";
import { UsageError } from "../support/errors.js";
import { show } from "../support/text.js";
import type { CheckOptions } from "./options.js";

type Choices = Partial<
  Pick<CheckOptions, "command" | "env" | "home" | "copyHome" | "scriptedModel" | "expect" | "modelPort" | "allowHosts">
>;

/** What of the options can only be meant for the scripted model. */
function needOfScriptedModel({ command = [], env = {}, home, expect, modelPort }: Choices): string | undefined {
  if (textsOf({ command, env, home: home || undefined }).some((text) => text.includes(MODEL_URL))) return MODEL_URL;
  if (expect) return '"expect"';
  return modelPort === undefined ? undefined : '"modelPort"';
}

/** For the user's own words, which go to the agent's own model unless something asks for ours. */
export function withOwnModel<Options extends Choices>(options: Options): Options {
  return { ...options, scriptedModel: options.scriptedModel ?? needOfScriptedModel(options) !== undefined };
}

export function modelSettingsOf(
  options: Choices,
): Pick<Settings, "scriptedModel" | "mayLackModel" | "allowHosts" | "modelPort"> {
  const { scriptedModel, modelPort, allowHosts = [] } = options;
  const need = needOfScriptedModel(options);
  if (scriptedModel === false && need)
    throw new UsageError(`${need} needs the scripted model, which --real-model and "scriptedModel": false turn off.`);
  return {
    scriptedModel: scriptedModel !== false,
    mayLackModel: scriptedModel === undefined && !need,
    allowHosts: allowHosts.map(allowedHost),
    modelPort,
  };
}

export function hasNewHome({ home, copyHome, scriptedModel }: Choices): boolean {
  return home !== false && (home !== undefined || Boolean(copyHome?.length) || scriptedModel !== false);
}

export function homeOf(options: Choices): Pick<Recipe, "home" | "copies"> {
  const { home, copyHome = [] } = options;
  if (home === false && copyHome.length > 0)
    throw new UsageError('--copy-home fills a new HOME, so it does not go with --own-home or "home": false.');
  const escaping = Object.keys(home || {}).find(
    (path) => path === "" || isAbsolute(path) || path.split(/[\\/]/).includes(".."),
  );
  if (escaping !== undefined)
    throw new UsageError(`The "home" path ${show(escaping)} must be relative, and stay inside the new HOME.`);
  return hasNewHome(options) ? { home: home || {}, copies: readHomeCopies(copyHome) } : {};
}
