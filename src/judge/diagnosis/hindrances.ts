// What the gateway and the new HOME kept from an agent, and how to give it that.

import { SETUP_METHODS } from "../../protocol/methods.js";
import type { Conversation } from "../../session/types.js";
import { counted, lineFor, listed } from "../../support/text.js";
import type { GatewayOutcome } from "../../trace/events.js";
import { type Contact, hostsThatWere } from "./contact.js";

const MOST_HOSTS = 20;

/** The ways in which a request comes to nothing, the likeliest cause of a failure first. */
const BLOCKS: [GatewayOutcome, (hosts: string) => string][] = [
  [
    "unreachable",
    (hosts) =>
      `The gateway let the agent's requests to ${hosts} pass, but could not reach there. Check your network, your proxy variables and your roots.`,
  ],
  [
    "untrusted",
    (hosts) =>
      `A client of the agent left on seeing the gateway's certificate for ${hosts}, and sent nothing there. If it needs that host, have it trust the roots in the file that SSL_CERT_FILE names.`,
  ],
  [
    "refused",
    (hosts) => `The gateway refused the agent's requests to ${hosts}. If it needs one, add --allow-host <host>.`,
  ],
];

/** A failure that follows may be our doing. */
export const wasHindered = (contact: Contact): boolean =>
  gatewayNotices([contact]).length > 0 || Boolean(contact.newHome?.paths.length);

/** The events of findings that say only that the agent did not get to work: it quit, failed a first step, or said nothing. */
export function failuresToWorkIn({ failures, connections, turns }: Conversation): number[] {
  const steps = failures.filter(
    ({ turn, method, ending }) => ending !== "garbled" && (turn || SETUP_METHODS.includes(method)),
  );
  const exits = connections.flatMap(({ exit }) => (exit?.unprompted ? exit : []));
  return [...steps, ...exits, ...turns.filter(({ outputs }) => outputs === 0)].map(({ at }) => at.event);
}

export function homeAdvice({ newHome }: Contact, system: string | undefined): string | undefined {
  if (!newHome) return undefined;
  const { paths, isSure } = newHome;
  if (paths.length === 0)
    return "It ran in a new HOME. If it needs its settings, add --copy-home <path>, or --own-home for all of yours.";
  const seen = isSure ? "looked there for" : "may have missed";
  const flags = lineFor(
    system,
    paths.flatMap((path) => ["--copy-home", path]),
  );
  return `It ran in a new HOME, and ${seen} ${listed(paths.map((path) => `~/${path}`))}, which you have. Add ${flags}.`;
}

/** For the report of any run. */
export function gatewayNotices(contacts: Contact[]): string[] {
  return BLOCKS.flatMap(([outcome, notice]) => {
    const hosts = hostsThatWere(outcome, ...contacts);
    const more = hosts.length > MOST_HOSTS ? counted(hosts.length - MOST_HOSTS, "more host") : [];
    return hosts.length > 0 ? notice(hosts.slice(0, MOST_HOSTS).concat(more).join(", ")) : [];
  });
}
