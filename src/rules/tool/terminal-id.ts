import { offersTerminal } from "../../client/profiles/profile.js";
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
  concerns: offersTerminal,
  unexercised: "no terminal was named to a client that offers them",
  create({ report, pass, conversation }) {
    /** Those that the agent opens in the client by itself, and those that a tool call has shown. */
    const [own, shown] = [new Set<string>(), new Set<string>()];
    const judge = (id: string | undefined, where: string, isRequest: boolean): void => {
      const { offered, clientTerminals } = conversation.connection;
      if (id === undefined || !offered?.terminal || own.size > LIMITS.trackedItems) return;
      const terminal = clientTerminals.get(clip(id));
      if (!terminal && !own.has(clip(id)))
        report({
          subject: "never-created",
          message: `${where} names the terminal ${show(id)}, which was never created.`,
        });
      // A tool call goes on showing a terminal that was released.
      else if (terminal?.releasedAt && (isRequest || !shown.has(terminal.id)))
        report({
          subject: "released",
          message: `${where} names the terminal ${show(id)}, which had been released.`,
          fix: "Show a terminal in its tool call, and read its output and exit status, before terminal/release.",
        });
      else pass();
      if (terminal && !isRequest) shown.add(terminal.id);
    };
    return {
      agentRequest: ({ method, params }) =>
        judge(method.startsWith("terminal/") ? stringAt(params, "terminalId") : undefined, method, true),
      toolCall({ body }) {
        const opened = stringAt(dig(body, "_meta", "terminal_info"), "terminal_id");
        if (opened !== undefined) own.add(clip(opened));
        for (const content of objectsAt(body, "content"))
          if (content.type === "terminal") judge(stringAt(content, "terminalId"), "A tool call", false);
      },
    };
  },
});
