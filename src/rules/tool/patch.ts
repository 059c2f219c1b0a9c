import type { Violation } from "../../judge/engine/rule.js";
import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import { readPatch } from "../../protocol/v2/patch.js";
import type { JsonObject } from "../../support/json.js";
import { objectsAt, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

function faultOf(diff: JsonObject): Violation | undefined {
  const changes = objectsAt(diff, "changes");
  const changed = changes.map(({ path }) => path);
  if (new Set(changed).size < changed.length)
    return {
      subject: "path-twice",
      message: `A diff names a path twice: ${show(changed)}.`,
      fix: "Give each file one entry in `changes`.",
    };
  const text = stringAt(diff, "patch", "format") === "git_patch" ? stringAt(diff, "patch", "text") : undefined;
  if (text === undefined) return undefined;
  if (!text.startsWith("diff --git "))
    return { subject: "header", message: `A git_patch starts with ${show(text, 60)}.` };
  const known = new Set([...changed, ...changes.map(({ oldPath }) => oldPath)]);
  // git quotes and escapes a path that has unusual characters.
  const stray = readPatch(text).paths.find((path) => !known.has(path) && !path.startsWith('"'));
  return stray === undefined
    ? undefined
    : {
        subject: "paths",
        message: `A patch has the path ${show(stray)}, which is not among its changes ${show(changed)}.`,
      };
}

export default defineRule({
  id: "tool/patch",
  severity: "error",
  protocolVersion: 2,
  summary: "A diff names each path once, and its patch is in git's format with those same paths",
  harm: "The client cannot show the change for review.",
  rank: "misleading",
  fix: 'Start the patch with "diff --git", and write the absolute paths of `changes` in it, with no a/ or b/ in front.',
  source: specV2("tool-calls"),
  keyword: "MUST",
  unexercised: "the agent sent no diff",
  create: ({ report, pass }) => ({
    toolCall({ body }) {
      for (const diff of objectsAt(body, "content").filter(({ type, changes }) => type === "diff" && changes)) {
        const fault = faultOf(diff);
        if (fault) report(fault);
        else pass();
      }
    },
  }),
});
