import { objectsAt } from "../../../support/json.js";
import type { ReplyWriter } from "../../reply.js";
import { compactionItem, openAiResponsesWriter } from "./write-responses.js";

/** The user's messages are kept, and one item stands for all the rest. */
export const openAiCompactWriter: ReplyWriter = {
  ...openAiResponsesWriter,
  whole(reply, asked) {
    const { id, created_at, usage } = openAiResponsesWriter.whole(reply, asked);
    const { input } = asked.body;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : objectsAt(asked.body, "input");
    const kept = items
      .filter(({ role }) => role === "user")
      .map(({ content }, index) => ({
        id: `msg_${reply.id}_${index}`,
        type: "message",
        role: "user",
        status: "completed",
        content: typeof content === "string" ? [{ type: "input_text", text: content }] : content,
      }));
    return { id, object: "response.compaction", created_at, output: [...kept, compactionItem(reply).whole], usage };
  },
};
