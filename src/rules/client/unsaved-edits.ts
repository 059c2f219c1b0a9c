import { hasHabit } from "../../client/profiles/profile.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { servedFor } from "../../session/client-work.js";
import { followedCalls } from "../../session/followed-calls.js";
import { marksIn } from "../../trace/marks.js";

export default defineRule({
  id: "client/unsaved-edits",
  severity: "warning",
  summary: "The model reads a file as the editor has it, and an edit keeps what the user has not saved",
  harm: "What the user has typed and not saved is lost.",
  rank: "unsafe",
  fix: "Where the client offers fs/read_text_file, read through it, above all before you write through it.",
  protocolVersion: 1,
  source: spec("file-system#reading-files"),
  needsModel: true,
  concerns: hasHabit("unsaved-edits"),
  unexercised: "no file with marked, unsaved edits was read or edited",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { client, offered } = turn.connection;
      if (!client.files.readsBuffers || !isOn(offered, "fs.readTextFile")) return;
      for (const [path, text] of turn.unsaved) {
        const onDisk = marksIn(turn.effects.find(({ name }) => name === path)?.text);
        const [typed] = marksIn(text).filter((mark) => !onDisk.includes(mark));
        if (typed === undefined) continue;
        for (const { kind, before, result, evidence } of followedCalls(turn)) {
          if (before?.name !== path) continue;
          const written = servedFor(turn, path).find((served) => served.isWrite && served.text !== undefined);
          if (kind === "read" ? result?.marks?.includes(typed) : written?.text?.includes(typed)) pass();
          else if (kind === "edit" && written && !written.text?.endsWith("…"))
            report({
              subject: "lost",
              message:
                "The agent edited the file as the disk has it, and sent that to the editor, in place of the text with the user's unsaved edits.",
              evidence: [written.at, written.answeredAt],
            });
          else if (kind === "read" && onDisk.some((mark) => result?.marks?.includes(mark)))
            report({
              subject: "unread",
              // No agent has to use the client's files.
              severity: "note",
              harm: "The model works from an older text than the user sees.",
              message: "The editor had unsaved edits in a file, and the model was given the text on the disk.",
              evidence,
            });
        }
      }
    },
  }),
});
