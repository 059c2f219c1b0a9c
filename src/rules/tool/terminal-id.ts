import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { dig, objectsAt, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";

export default defineRule({
  id: "tool/terminal-id",
  severity: "warning",
  summary: "A terminal that the agent shows or asks about is one that terminal/create gave it",
  harm: "The user does not see the command, since Zed drops a tool call whose terminal it does not know.",
  rank: "misleading",
  fix: "Wait for the result of terminal/create, and use its terminalId. If that fails, show the error as text content.",
  protocolVersion: 1,
  source: spec("terminals#embedding-in-tool-calls"),
  explains: ["jsonrpc/request-refused"],
  unexercised: "no terminal was named to a client that offers them",
  create({ report, pass, conversation }) {
    /** Whether each has been released. */
    const terminals = new Map<string, boolean>();
    const add = (id: string | undefined): unknown => id !== undefined && terminals.set(clip(id), false);
    const judge = (id: string | undefined, where: string, isRequest: boolean): void => {
      if (id === undefined || !conversation.connection.offered?.terminal || terminals.size > LIMITS.trackedItems)
        return;
      const isReleased = terminals.get(clip(id));
      if (isReleased === undefined)
        report({
          subject: "never-created",
          message: `${where} names the terminal ${show(id)}, which was never created.`,
        });
      // A tool call goes on showing a terminal that was released.
      else if (isReleased && isRequest)
        report({
          subject: "released",
          message: `${where} names the terminal ${show(id)}, which had been released.`,
          fix: "Read a terminal's output and exit status before terminal/release.",
        });
      else pass();
    };
    return {
      answer: ({ method, result }) => method === "terminal/create" && add(stringAt(result, "terminalId")),
      agentRequest({ method, params }) {
        const id = method.startsWith("terminal/") ? stringAt(params, "terminalId") : undefined;
        judge(id, method, true);
        if (method === "terminal/release" && terminals.has(clip(id ?? ""))) terminals.set(clip(id ?? ""), true);
      },
      toolCall({ body }) {
        // With this, the agent opens a terminal of its own in the client.
        add(stringAt(dig(body, "_meta", "terminal_info"), "terminal_id"));
        for (const content of objectsAt(body, "content"))
          if (content.type === "terminal") judge(stringAt(content, "terminalId"), "A tool call", false);
      },
    };
  },
});
