import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { isAbsolutePath, pathsOfToolCall } from "../../protocol/v1/accessors.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "tool/absolute-paths",
  severity: "error",
  summary: "Paths in tool calls and file requests are absolute",
  fix: "Resolve the path against the session's cwd, and send it as a plain path, not a URI.",
  source: spec("overview#argument-requirements"),
  keyword: "MUST",
  covers: ["PROMPT-004"],
  unexercised: "the agent named no path",
  create({ report, pass, conversation }) {
    const judge = (subject: string, path: string): void => {
      const calls = conversation.turns.at(-1)?.modelCalls.at(-1)?.reply?.calls;
      if (isAbsolutePath(path)) pass();
      // Many tools ask their model for absolute paths, and get them nearly always.
      else if (calls?.some((call) => call.path === path))
        report({
          subject: "path from the model",
          severity: "warning",
          message: `The model gave the relative path ${show(path)}, and the client got it as it was, in ${subject}.`,
        });
      else report({ subject, message: `${subject} is ${show(path)}, which is not an absolute path.` });
    };
    return {
      toolCall({ body }) {
        for (const { field, path } of pathsOfToolCall(body)) judge(field, path);
      },
      agentRequest({ method, params: { path } }) {
        if (method.startsWith("fs/") && typeof path === "string") judge(`${method} path`, path);
      },
    };
  },
});
