import { defineRule } from "../../judge/engine/rule.js";
import { isAbsolutePath } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";
import { counted, show } from "../../support/text.js";
import { expectSuccess } from "../helpers.js";
import { UsedSessions } from "./listed.js";

export default defineRule({
  id: "session/list",
  severity: "error",
  summary:
    "session/list works, holds each used session with its cwd, keeps to its filter, and its pages come to an end",
  harm: "The user's list of conversations fails to load, or holds the wrong ones.",
  rank: "broken",
  fix: "Return the sessions of the given cwd, each with an absolute cwd, and a nextCursor only while more remain.",
  source: spec("session-list#listing-sessions"),
  keyword: "MUST",
  covers: ["LIST-001", "LIST-002", "PROMPT-004"],
  feature: "sessionCapabilities.list",
  unexercised: "no session/list could be judged",
  create(context) {
    const folders = new Map<unknown, string | undefined>();
    const used = new UsedSessions(context.report);
    return {
      settled(request) {
        used.settled(request);
        const { method, mistake, params, result, during, session } = request;
        if (session) folders.set(session.id, session.cwd);
        if (method !== "session/list" || mistake) return;
        expectSuccess(context, request, "refused", "sessionCapabilities.list", during && "warning");
        const sessions = objectsAt(result, "sessions");
        const relative = sessions.find(({ cwd }) => typeof cwd === "string" && !isAbsolutePath(cwd));
        if (relative)
          context.report({
            subject: "cwd",
            message: `A listed session has the cwd ${show(relative.cwd)}, which is not absolute.`,
          });
        const extra = sessions
          .flatMap(({ additionalDirectories }) => additionalDirectories)
          .find((path) => typeof path === "string" && !isAbsolutePath(path));
        if (extra !== undefined)
          context.report({
            subject: "additionalDirectories",
            severity: "warning",
            message: `A listed session has the additional directory ${show(extra)}, which is not absolute.`,
            fix: "Give each of additionalDirectories as an absolute path.",
          });
        const strangers = sessions.filter(({ sessionId, cwd }) => areApart(params.cwd, folders.get(sessionId) ?? cwd));
        if (strangers.length > 0)
          context.report({
            subject: "filter",
            message: `The list for ${show(params.cwd)} holds ${counted(strangers.length, "session")} of another folder.`,
          });
        const moved = sessions.find(({ sessionId, cwd }) => areApart(folders.get(sessionId), cwd));
        if (moved)
          context.report({
            subject: "other-cwd",
            severity: "warning",
            message: `A session that was opened in ${show(folders.get(moved.sessionId))} is listed with the cwd ${show(moved.cwd)}.`,
            fix: "Store the cwd of session/new with each session, and list that.",
          });
        if (params.cursor != null && result?.nextCursor === params.cursor)
          context.report({
            subject: "cursor",
            message: "A page gives its own cursor as nextCursor, so the list never ends.",
          });
      },
    };
  },
});

/** One project may go by several paths: through a link, in another case, or by a folder above or below. */
function areApart(one: unknown, other: unknown): boolean {
  if (typeof one !== "string" || typeof other !== "string" || !isAbsolutePath(other)) return false;
  const [a = [], b = []] = [one, other].map((path) => path.toLowerCase().split(/[\\/]/).filter(Boolean));
  return !a.includes(b.at(-1) ?? "") && !b.includes(a.at(-1) ?? "");
}
