// What the provider's rules share: each runs one of a dialect's checks on every request, and reports a flaw once in a session.

import type { Rule, Violation } from "../../judge/engine/rule.js";
import { circumstanceBefore } from "../../session/circumstances.js";
import { PROVIDERS } from "./dialects/index.js";
import { historyOf } from "./history.js";
import { Served } from "./served.js";
import type { Check, Flaw, Provider, Sent } from "./types.js";

interface Judging<Subject extends keyof Provider["words"]> {
  checkOf(provider: Provider): Check<Subject> | undefined;
  /** Whether a request without flaws had anything that could have had one. */
  isEvidence(sent: Sent, provider: Provider): boolean;
  fixes: Record<Subject, string>;
  /** Its flaws do not come from what happened in the session. */
  timeless?: boolean;
}

export function judgingRequests<Subject extends keyof Provider["words"]>(judging: Judging<Subject>): Rule["create"] {
  return ({ report, pass, notApplicable }) => {
    const served = new Served();
    const isNew = tellingNew();
    const providers = new Set<Provider>();
    return {
      modelRequest(request) {
        const provider = PROVIDERS.get(request.call.dialect);
        if (provider) providers.add(provider);
        const check = provider && judging.checkOf(provider);
        if (!check) return;
        const sent = { ...request, history: historyOf(request, provider.list, provider.assistant), served };
        const flaws = check(sent);
        if (flaws.length === 0 && judging.isEvidence(sent, provider)) pass();
        const session = judging.timeless ? undefined : request.turn?.session.id;
        for (const flaw of flaws) if (isNew(flaw, session)) report(faultOf(flaw, sent, provider, judging));
        served.add(request);
      },
      end() {
        const [first] = providers;
        if (first && ![...providers].some(judging.checkOf))
          notApplicable(`the ${first.name} API that the agent speaks is not known to refuse anything of this kind`);
      },
    };
  };
}

/** A flaw stays in its session's history, and in side calls made of that. In another session it has happened again. */
function tellingNew(): (flaw: Flaw<string>, session: string | undefined) => boolean {
  const sessionsByKey = new Map<string, Set<string>>();
  return ({ key }, session) => {
    const known = sessionsByKey.get(key);
    const isNew = !known || (session !== undefined && known.size > 0 && !known.has(session));
    const sessions = known ?? new Set();
    sessionsByKey.set(key, session === undefined ? sessions : sessions.add(session));
    return isNew;
  };
}

function faultOf<Subject extends keyof Provider["words"]>(
  { subject, what, pointer, severity, words: ownWords, outcome }: Flaw<Subject>,
  { turn, call }: Sent,
  provider: Provider,
  { fixes, timeless }: Judging<Subject>,
): Violation {
  const circumstance = turn && !timeless ? circumstanceBefore(turn, call.at) : undefined;
  const words = ownWords ?? provider.words[subject];
  const refusal = `${provider.name} would refuse it${words ? `: "${words}"` : ""}.`;
  const request = turn ? "a request" : "a request of its own, apart from any turn,";
  return {
    subject,
    severity,
    message: `${circumstance ? `After ${circumstance.phrase}, the` : "The"} agent sent its model ${request} in which ${what}. ${outcome ?? refusal}`,
    fix: fixes[subject],
    evidence: [circumstance?.at, turn?.at, call.at],
    fields: pointer === undefined ? undefined : [pointer],
  };
}
