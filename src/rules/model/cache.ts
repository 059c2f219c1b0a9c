import { defineRule } from "../../judge/engine/rule.js";
import type { ModelCall, Prefix } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import { counted, show } from "../../support/text.js";

type Change = NonNullable<Prefix["change"]>;

/** Fewer changes in a row may each have had a reason, such as a file that a tool wrote. */
const HABIT = 3;

const FIXES: Record<Change["place"], string | undefined> = {
  model: "Keep a session with one model, since each has a cache of its own.",
  tools: "Offer the same tools in the same order, with the same descriptions and schemas, for the whole session.",
  system:
    "Keep the system prompt the same for the whole session. Put what changes, such as the time or the state of files, into the newest message.",
  messages:
    "Send earlier messages exactly as they were sent before, and add what changes at the end. Shorten the history seldom, and by much.",
  end: undefined,
};

function whereIs({ place, tool, message }: Change): string {
  if (place === "tools") return `the tools${tool === undefined ? "" : `, from ${show(tool)} on`}`;
  return place === "messages" ? `message ${message}` : place === "system" ? "the system prompt" : "the model's name";
}

const isAtStart = ({ prefix }: ModelCall): boolean => prefix?.change !== undefined && prefix.change.isFirst !== false;

export default defineRule({
  id: "model/cache",
  severity: "warning",
  summary: "Each request to the model begins as the session's last one did",
  harm: "No cache can serve the history, so the user pays for all of it at every request.",
  rank: "misleading",
  fix: "Keep the model, the tools, the system prompt and earlier messages as they are, and add what changes at the end.",
  source: "https://platform.claude.com/docs/en/build-with-claude/prompt-caching",
  needsModel: true,
  isIntermittent: true,
  unexercised: "no two requests of a session could be compared",
  create: ({ report, pass }) => ({
    end({ turns }) {
      for (const ofSession of groupBy(turns, ({ session }) => session).values()) {
        // A change in what the last request had just added costs little, and shows nothing of the rest.
        const calls = ofSession
          .flatMap(({ modelCalls }) => modelCalls)
          .filter(({ prefix }) => prefix && prefix.change?.place !== "end");
        const changed = calls.filter(({ prefix }) => prefix?.change);
        const [{ prefix, at } = { prefix: undefined, at: undefined }] = changed;
        if (!prefix?.change) {
          if (calls.length > 0) pass();
          continue;
        }
        const { place } = prefix.change;
        const shown = { fix: FIXES[place], evidence: [prefix.earlierAt, at] };
        if (calls.length >= HABIT && calls.every(isAtStart))
          report({
            ...shown,
            subject: place,
            message: `Each of ${calls.length} requests to the model differs from the one before it at its very start, in ${whereIs(prefix.change)}.`,
          });
        else
          report({
            ...shown,
            subject: place,
            severity: "note",
            harm: "The provider's cache cannot serve what follows the change, so that request costs more.",
            message: `In ${changed.length} of ${counted(calls.length, "request")} to the model, something that had been sent before was changed. The first change is in ${whereIs(prefix.change)}.`,
          });
      }
    },
  }),
});
