import { defineRule } from "../../judge/engine/rule.js";
import { isAbsolutePath } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";
import { wordsFor } from "../../support/damage.js";
import { show } from "../../support/text.js";
import { damageIn } from "../damaged.js";
import { UNSERVED_CALLS } from "../explanations.js";
import { tiesOfUnwritten } from "../origins.js";
import { textsOf } from "./file-texts.js";

/** An agent may change line ends, and add or drop the last. */
const plainLines = (text: string): string => text.replaceAll("\r\n", "\n").trimEnd();

function differenceOf(due: string, now: string): string {
  const damage = damageIn(plainLines(due), plainLines(now));
  return damage
    ? `holds its text ${wordsFor(damage).how}`
    : `should hold ${show(due, 200)}, but holds ${show(now, 200)}.`;
}

export default defineRule({
  id: "tool/file-change",
  severity: "warning",
  summary: "A write or an edit leaves the file as the model meant it",
  harm: "The user's file ends up with the wrong content.",
  rank: "unsafe",
  fix: "Write the model's text as it is, in place of the old. Do not let a replace function read `$&` or `\\1` in it as a pattern.",
  source: spec("file-system"),
  explains: ["tool/status"],
  followsFrom: UNSERVED_CALLS,
  needsModel: true,
  unexercised: "no scripted write or edit could be followed to the text of its file",
  create: ({ report, pass, notExercised }) => ({
    turn(turn) {
      for (const call of followedCalls(turn)) {
        const { kind, name, path = "", ran, after, answer, result, toolCall, evidence } = call;
        const texts = textsOf(call);
        if (!texts || ran === undefined || (answer ?? "allowed") !== "allowed") continue;
        if (ran && after?.text !== undefined) {
          const isRight = plainLines(after.text) === plainLines(texts.due);
          if (isRight && kind === "edit" && texts.was?.includes("\r\n") && !after.text.includes("\r\n"))
            report({
              subject: "line-ends",
              severity: "note",
              message: `An edit by ${show(name)} turned every CRLF of the file into LF, so all its lines count as changed.`,
              fix: "Write an edited file back with the line ends that it had.",
              evidence,
            });
          else if (isRight) pass(kind);
          else
            report({
              subject: kind,
              message: `After the call of ${show(name)}, the file ${differenceOf(texts.due, after.text)}`,
              evidence,
            });
        } else if (ran || texts.was === undefined) continue;
        // A tool may insist on absolute paths, and the agent's own settings may forbid a change that it does not ask about.
        else if (toolCall?.status === "completed" || (answer && isAbsolutePath(path)))
          report({
            subject: "unchanged",
            ...tiesOfUnwritten(!isAbsolutePath(path), result?.tail),
            harm: "The user is led to think that a file was changed, and it was not.",
            rank: "broken",
            situation: kind,
            message: `The call of ${show(name)} for ${show(path)} was ${answer ? "allowed" : 'shown as "completed"'}, but the file did not change. The model was told ${show(result?.tail, 200)}.`,
            fix: "Change the file that the model named, and resolve a relative path against the session's cwd.",
            evidence,
          });
        else notExercised("a write or an edit failed, which the agent's own settings may explain");
      }
    },
  }),
});
