import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import { lastPartOf } from "../../session/tool-effects.js";
import { legiblePart } from "../../session/turn-facts.js";
import { lettersOf, show } from "../../support/text.js";

/** So many letters of a command's start are that command, cut short for a title. */
const START_LETTERS = 12;

/** Any one of these tells the user what the call is about. Quotes and escapes do not count. */
function signsOf({ command, path, before }: FollowedCall, cwd = ""): string[] {
  if (command !== undefined) {
    const start = lettersOf(legiblePart(command)).slice(0, START_LETTERS);
    return before ? [start, lettersOf(before.name)] : [start];
  }
  if (path === undefined) return [];
  const name = lastPartOf(path);
  // An agent may ask only whether it may leave the workspace, and for which folder.
  const folder = path.startsWith(cwd) ? "" : path.slice(0, -name.length);
  const inUri = encodeURI(name.replace(/\p{Surrogate}/gu, ""));
  return [name, inUri, ...(folder ? [folder] : [])].map((sign) => lettersOf(legiblePart(sign)));
}

export default defineRule({
  id: "permission/names-work",
  severity: "warning",
  summary: "A permission request names the command that will run, or the file that it is about",
  harm: "The user agrees to one thing, and another is done.",
  rank: "unsafe",
  fix: "Build the tool call that you ask about from the arguments that will run: put the command or the path in its title, rawInput, locations or content.",
  source: spec("tool-calls#requesting-permission"),
  explains: ["tool/as-called"],
  needsModel: true,
  unexercised: "permission was not asked for a scripted command or file",
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const call of turn.permissions.length > 0 && !turn.garbled ? followedCalls(turn) : []) {
        const { kind, command, path, toolCall, request } = call;
        const signs = signsOf(call, turn.session.cwd);
        const asked = turn.permissions.filter(
          ({ toolCallId, at }) => toolCallId === toolCall?.id && at.event > request.at.event,
        );
        const [first] = asked;
        if (!first || signs.length === 0) continue;
        const shown = lettersOf(asked.map((permission) => permission.shown).join(" "));
        if (signs.some((sign) => shown.includes(sign))) pass(kind);
        else
          report({
            subject: command === undefined ? "file" : "command",
            situation: kind,
            message: `The model's call is for ${show(command ?? path, 200)}, but the user is asked about ${first.shown ? show(first.shown, 200) : "a call that is not described"}.`,
            evidence: [request.at, first.at, first.answeredAt],
          });
      }
    },
  }),
});
