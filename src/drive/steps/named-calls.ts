import type { OfferedTool } from "../../model/request.js";
import { callableAmong, toolNamed } from "../../model/tools/kinds.js";
import { dig } from "../../support/json.js";
import { clip, nearest, show } from "../../support/text.js";
import { repliesOf } from "./step-facts.js";
import type { PromptStep } from "./types.js";

/** Slips in a step's calls by name, which would test nothing or look like a fault of the agent. */
export function troubleWithCalls(
  step: PromptStep,
  offered: OfferedTool[] | undefined,
): { unknown?: string; hint?: string } {
  for (const { name, arguments: given, ifOffered } of repliesOf(step).flatMap(({ call = [] }) => call)) {
    if (!offered) break;
    const tool = toolNamed(name, offered);
    if (!tool && ifOffered === undefined) {
      const names = callableAmong(offered).map((other) => other.name);
      const near = nearest(name, names);
      const unknown = `the agent offers its model no tool ${show(name)}; it offers ${clip(names.join(", "), 1000) || "none"}${near ? `. The nearest is ${show(near)}` : ""}`;
      return { unknown, hint: ` Note that ${unknown}.` };
    }
    const required = [dig(tool?.parameters, "required") ?? []].flat().map(String);
    const lacking = given && required.find((key) => !(key in given));
    if (lacking) return { hint: ` Note that the step's call of ${name} lacks the required argument ${clip(lacking)}.` };
  }
  return {};
}
