import { usualRegistries } from "../../client/registry/places.js";
import { readRegistry } from "../../client/registry/read.js";
import { judgeRegistry } from "../../judge/engine/registry.js";
import { registryRules } from "../../rules/registry/index.js";
import { rulesFor } from "../../run/rule-set.js";
import { scrubReport } from "../../run/scrub.js";
import { counted, inert } from "../../support/text.js";
import { Redactor } from "../../trace/redaction/redact.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf } from "../exit.js";
import { prepareReporting } from "../reporting.js";

export async function registryCommand(file: string | undefined, flags: Choices): Promise<number> {
  const choices = await withConfig(flags);
  const named = file ?? choices.registry;
  const [path = "", other] = named === undefined ? usualRegistries() : [named];
  return checkRegistry(path, choices, other ? [`${other} was not checked. Name it to check it.`] : []);
}

export async function checkRegistry(path: string, choices: Choices, notices: string[] = []): Promise<number> {
  const { options, screen, deliver } = await prepareReporting({ ...choices, traceDir: undefined }, [path], "registry");
  rulesFor(options);
  const registry = readRegistry(path);
  const report = scrubReport(
    judgeRegistry(registry, registryRules, options),
    new Redactor({ environments: [process.env] }),
  );
  report.notices.push(...notices);
  screen.print([inert(`${path}: ${counted(registry.agents.length, "agent")}, checked for ${registry.platform}`), ""]);
  await deliver(report);
  return exitCodeOf(report);
}
