import { hasHabit } from "../../client/profiles/profile.js";
import { harmTo } from "../../judge/diagnosis/turn-damage.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { keyMethodIn, soundsLikeBrowser } from "../../protocol/accessors.js";
import { authMethodIdOf } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import type { AgentProcess, ClientRequest } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { BROKEN_TURN } from "../explanations.js";

const habitOf = ({ client }: AgentProcess): string =>
  `Unless it is told otherwise, ${client.title} logs in with the first auth method, and gives up if that fails.`;

export default defineRule({
  id: "client/login",
  severity: "warning",
  summary: "An agent that works with no login also works after an unasked one with its first auth method",
  harm: "The agent does not start in a client that always logs in.",
  rank: "broken",
  fix: "If you already have what you need to work, answer authenticate with {} and change nothing.",
  protocolVersion: 1,
  explains: BROKEN_TURN,
  isFor: hasHabit("unasked-login"),
  unexercised: "no unasked login was followed by a turn",
  create({ report, pass, conversation }) {
    const logins = new Map<AgentProcess, ClientRequest>();
    return {
      settled(request) {
        const { method, result, mistake, connection } = request;
        if (mistake === "unasked-login") logins.set(connection, request);
        const [first] = method === "initialize" ? objectsAt(result, "authMethods") : [];
        const byKey = keyMethodIn(result);
        if (byKey && byKey !== authMethodIdOf(first) && soundsLikeBrowser(first))
          report({
            subject: "first-method",
            severity: "note",
            message: `${habitOf(connection)} The first is ${show(authMethodIdOf(first))}, which seems to need a browser even where a key is set.`,
            fix: `Put ${show(byKey)} first where its key is set.`,
          });
      },
      end({ turns, proven }) {
        // Only a turn that worked with no login shows that the login is the cause.
        for (const [connection, login] of proven ? logins : []) {
          const { params, result, error, gaveUpAt, at, endedAt } = login;
          const turn = turns.find((one) => one.connection === connection);
          const harm = turn && (harmTo(turn, conversation) ?? (turn.error && failureOf(turn)));
          const sent = `${habitOf(connection)} The agent works with no login, but authenticate with ${show(params.methodId)}`;
          if (error)
            report({
              subject: "refused",
              // For any other error, our new HOME may lack what the user's has.
              severity: error.code === ERROR.methodNotFound ? "error" : "warning",
              message: `${sent} ${failureOf(login)}.`,
              evidence: [at, endedAt],
            });
          else if (gaveUpAt)
            report({
              subject: "no-reply",
              message: `${sent} got no reply while the client waited.`,
              evidence: [at, gaveUpAt],
            });
          else if (result && turn && harm)
            report({
              subject: "breaks-turn",
              message: `${sent} succeeded, and then a prompt ${harm}.`,
              evidence: [at, turn.at, turn.endedAt],
              failed: [turn],
            });
          else if (result && turn?.stopReason) pass();
        }
      },
    };
  },
});
