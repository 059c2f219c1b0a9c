import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { isAbsolutePath, pathsOfToolCall } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { Conversation } from "../../session/types.js";
import { stringAt, stringsIn } from "../../support/json.js";
import { show } from "../../support/text.js";
import { locatedIn } from "../located.js";

/** An update may reach us after the agent has asked its model again, even several times. */
const ROUNDS_BEHIND = 10;

const cameFromModel = (path: string, { turns }: Conversation): boolean =>
  (turns.at(-1)?.modelCalls.slice(-ROUNDS_BEHIND) ?? []).some(({ reply }) =>
    reply?.calls.some((call) => call.path === path),
  );

export default defineRule({
  id: "tool/absolute-paths",
  severity: "error",
  summary: "Paths in tool calls, file requests, terminals and subagents are absolute",
  harm: "The client cannot open the file that is named, or opens another.",
  rank: "misleading",
  fix: "Resolve the path against the session's cwd, and send it as a plain path, not a URI.",
  source: spec("overview#argument-requirements"),
  explains: ["jsonrpc/request-refused"],
  keyword: "MUST",
  covers: ["PROMPT-004"],
  unexercised: "the agent named no path",
  reportsEveryFault: true,
  create({ report, pass, conversation }) {
    let message: unknown;
    const judge = (subject: string, path: string, field = subject): void => {
      const flag = (fault: Violation): void => report(locatedIn(message, field, path, fault));
      if (isAbsolutePath(path)) pass();
      // Many tools ask their model for absolute paths, and get them nearly always.
      else if (cameFromModel(path, conversation))
        flag({
          subject: "path from the model",
          severity: "warning",
          message: `The model gave the relative path ${show(path)}, and the client got it as it was, in ${subject}.`,
        });
      else flag({ subject, message: `${subject} is ${show(path)}, which is not an absolute path.` });
    };
    return {
      message({ json }) {
        message = json;
      },
      toolCall({ body }) {
        for (const { field, path } of pathsOfToolCall(body)) judge(field, path);
      },
      terminal: ({ body: { cwd } }) => typeof cwd === "string" && judge("terminal cwd", cwd, "cwd"),
      update({ kind, body }) {
        for (const path of kind === "subagent_update" ? stringsIn([body.cwd, body.additionalDirectories]) : [])
          judge("subagent directory", path, path === body.cwd ? "cwd" : "additionalDirectories[]");
      },
      agentRequest({ method, params: { path, subject, cwd: folder } }) {
        if (method === "terminal/create" && typeof folder === "string") judge(`${method} cwd`, folder, "params.cwd");
        const cwd = stringAt(subject, "cwd");
        if (cwd !== undefined) judge("subject.cwd", cwd);
        if (method.startsWith("fs/") && typeof path === "string") judge(`${method} path`, path, "params.path");
      },
    };
  },
});
