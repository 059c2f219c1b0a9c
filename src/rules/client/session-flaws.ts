// The flaws that are in an agent's handshake, its sessions and its words.
import type { Flaw } from "../../client/profiles/profile.js";
import type { RuleContext, Violation } from "../../judge/engine/rule.js";
import { isMessage } from "../../protocol/accessors.js";
import { validatorFor } from "../../protocol/validate.js";
import type { Listeners } from "../../session/signals.js";
import { isBeingChanged, succeeded } from "../../session/turn-facts.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip } from "../../support/text.js";
import { modesWithoutOption } from "../config/unshown-modes.js";

export type Found = (flaw: Flaw, more?: Partial<Violation>) => void;

export function sessionFlaws({ here, conversation }: RuleContext, found: Found): Listeners {
  /** By session: commands that came too early, and have not been sent again. */
  const earlyCommands = new Map<string, Excerpt>();
  const unanswered = new Map<number, Excerpt>();
  const modesAt = new WeakMap<ObservedSession, Excerpt>();
  let opening = 0;
  let isNameless = false;
  return {
    request({ method, params }) {
      if (method === "session/new") opening++;
      if (method === "initialize") isNameless = !params.clientInfo;
    },
    settled({ method, result, session }) {
      if (session && result?.modes) modesAt.set(session, here());
      if (method === "session/new") opening--;
      for (const login of method === "initialize" ? objectsAt(result, "authMethods") : [])
        if (login.type === "env_var" && !login.vars) found("login-without-vars");
        else if (login.type === "env_var" && !login.varName) found("login-without-var-name");
    },
    update({ session, sessionId, kind, body, turn, replay }) {
      if (kind === "usage_update" && isNameless) found("usage-update");
      if (kind === "available_commands_update") {
        if (session) earlyCommands.delete(clip(sessionId));
        else if (
          opening > 0 &&
          objectsAt(body, "availableCommands").length > 0 &&
          earlyCommands.size < LIMITS.findingsPerRule
        )
          earlyCommands.set(clip(sessionId), here());
      } else if (!session && opening > 0) found("early-update");
      if (!session || session.child || turn || replay || !isMessage(kind)) return;
      const { lastTurn, lastChange } = session;
      const isAboutChange = isBeingChanged(session) || (lastChange?.at.event ?? 0) > (lastTurn?.at.event ?? 0);
      if (!lastTurn || isAboutChange) found("idle-text");
      else found("late-text", { evidence: [lastTurn.endedAt, here()] });
    },
    agentRequest({ method }) {
      if (validatorFor(`agent request ${method}`) || unanswered.size >= LIMITS.findingsPerRule) return;
      unanswered.set(here().event, here());
    },
    answer: ({ askedAt }) => unanswered.delete(askedAt.event),
    end({ turns, connections }) {
      for (const at of unanswered.values()) {
        const stuck = turns.filter(
          ({ timeout, at: prompted }) =>
            timeout?.waitingOnClient && prompted.event < at.event && at.event < timeout.at.event,
        );
        const more = { severity: "error", failed: stuck, symptom: "the turn waits" } as const;
        found("extension-request", { evidence: [at, stuck[0]?.endedAt], cause: [at], ...(stuck.length > 0 && more) });
      }
      for (const session of connections.flatMap(({ sessions }) => [...sessions.values()])) {
        const early = earlyCommands.get(clip(session.id));
        // By then it has had ample time to send them again.
        const wasUsed = conversation.turns.some((turn) => turn.session === session && succeeded(turn));
        if (early && wasUsed) found("early-commands", { evidence: [early], cause: [early] });
        if (session.child || modesWithoutOption(session).length === 0) continue;
        found("modes-only", { evidence: [modesAt.get(session)] });
        if (session.settings.configOptions) found("modes-beside-options", { evidence: [modesAt.get(session)] });
      }
    },
  };
}
