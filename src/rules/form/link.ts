import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { asString, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";

const LOCAL = /^(localhost|127(\.\d+){3}|\[::1\])$|\.(localhost|test)$/;

export default defineRule({
  id: "form/link",
  severity: "error",
  summary: "A link that the user is asked to open has no credentials, uses HTTPS, and has an id of its own",
  harm: "A login that the user is sent to can be read by others, or is never shown as complete.",
  rank: "unsafe",
  fix: "Give each link an elicitationId that no open one has, and name that id in elicitation/complete.",
  source: spec("elicitation#url-security"),
  keyword: "MUST",
  concerns: ({ capabilities }) => isOn(capabilities, "elicitation.url"),
  unexercised: "the agent asked the user to open no link",
  reportsEveryFault: true,
  create({ report, pass, here, conversation }) {
    /** By id, the event that asked for it, while it awaits its answer. */
    const links = new Map<string, number | undefined>();
    return {
      agentRequest({ method, params }) {
        const [id, url] = [clip(asString(params.elicitationId)), asString(params.url)];
        if (method !== "elicitation/create" || params.mode !== "url" || !URL.canParse(url)) return;
        const { protocol, hostname, password } = new URL(url);
        if (links.get(id) !== undefined)
          report({ subject: "id", message: `Two links that are both open have the elicitationId ${show(id)}.` });
        else if (password)
          report({
            subject: "credentials",
            message: `A link to ${show(hostname)} has a user name and a password in it.`,
            fix: "Leave credentials out of the link, and let the user log in on the page.",
            fields: ["/params/url"],
          });
        else if (protocol === "http:" && !LOCAL.test(hostname))
          report({
            subject: "http",
            severity: "warning",
            keyword: "SHOULD",
            message: `A link to ${show(hostname)} uses HTTP.`,
            fix: "Use HTTPS.",
            fields: ["/params/url"],
          });
        else pass();
        if (links.size < LIMITS.trackedItems) links.set(id, here().event);
      },
      answer({ method, askedAt }) {
        if (method !== "elicitation/create") return;
        for (const [id, event] of links) if (event === askedAt.event) links.set(id, undefined);
      },
      message({ method, body }) {
        const id = method === "elicitation/complete" ? stringAt(body, "elicitationId") : undefined;
        const { offered, earlierScenarios } = conversation.connection;
        if (id !== undefined && offered && !earlierScenarios && !links.has(clip(id)))
          report({ subject: "complete", message: `elicitation/complete names ${show(id)}, which no link had.` });
      },
    };
  },
});
