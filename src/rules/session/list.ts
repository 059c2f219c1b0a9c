import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { isAbsolutePath } from "../../protocol/v1/accessors.js";
import { objectsAt } from "../../support/json.js";
import { counted, show } from "../../support/text.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "session/list",
  severity: "error",
  summary: "session/list works, keeps to its cwd filter, gives absolute paths, and its pages come to an end",
  fix: "Return the sessions of the given cwd, each with an absolute cwd, and a nextCursor only while more remain.",
  source: spec("session-list#listing-sessions"),
  covers: ["LIST-001", "LIST-002", "PROMPT-004"],
  feature: "sessionCapabilities.list",
  unexercised: "no sessions were listed",
  create: (context) => ({
    settled(request) {
      const { method, probe, params, result } = request;
      if (method !== "session/list" || (probe && probe !== "list-unused-folder")) return;
      expectSuccess(context, request, "refused", "sessionCapabilities.list");
      const sessions = objectsAt(result, "sessions");
      const relative = sessions.find(({ cwd }) => typeof cwd === "string" && !isAbsolutePath(cwd));
      if (relative)
        context.report({
          subject: "cwd",
          message: `A listed session has the cwd ${show(relative.cwd)}, which is not absolute.`,
        });
      if (probe && sessions.length > 0)
        context.report({
          subject: "filter",
          message: `A folder in which no session was opened lists ${counted(sessions.length, "session")}.`,
        });
      if (params.cursor != null && result?.nextCursor === params.cursor)
        context.report({
          subject: "cursor",
          message: "A page gives its own cursor as nextCursor, so the list never ends.",
        });
    },
  }),
});
