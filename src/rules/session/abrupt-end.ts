import type { RuleContext } from "../../judge/engine/rule.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { Restore } from "../../session/types.js";

/** Where the client had ended the session's last process in its own hasty way, each fault of the restore says so. */
export function mindingAbruptEnd(context: RuleContext, { history, request }: Restore): RuleContext {
  const last = history.at(-1)?.connection;
  if (!last?.signalledAt || last === request.connection || !last.client.reopening) return context;
  const { client, signalledAt, stdinClosedAt } = last;
  if (stdinClosedAt && awakeBetween(stdinClosedAt, signalledAt) > PATIENCE.storing) return context;
  return {
    ...context,
    report: (fault) =>
      context.report({
        ...fault,
        message: `${fault.message} The process that had the session was ended by a signal, as ${client.title} ends it.`,
        fix: "Store each turn as it ends, and not when the agent exits. Hold no lock that a kill would leave behind.",
        evidence: [signalledAt, ...(fault.evidence ?? [])],
      }),
  };
}
