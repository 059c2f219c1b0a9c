// What the gateway, the new HOME and the client kept from an agent, and how to give it that.

import type { Contact } from "../../session/contact.js";
import type { Conversation } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import { counted, lineFor, listed } from "../../support/text.js";
import type { GatewayOutcome } from "../../trace/events.js";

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

/** The agent has not been seen to work, and that may be our doing. */
export const wasHindered = ({ contact, proven }: Conversation): boolean =>
  !proven && (blocksIn([contact]).length > 0 || Boolean(contact.newHome?.paths.length));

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

export interface Block {
  outcome: GatewayOutcome;
  hosts: string[];
  notice: string;
}

/** The requests that came to nothing, apart from those that `said` is about. */
export function blocksIn(contacts: Contact[], said: { block?: Block }[] = []): Block[] {
  const all = contacts.flatMap(({ hosts }) => hosts);
  return BLOCKS.flatMap(([outcome, notice]) => {
    // A connection may also end unused, so a host that sent any request did not distrust us.
    const heard = outcome === "untrusted" ? all.filter((one) => one.outcome !== outcome).map(({ host }) => host) : [];
    const left = new Set([...heard, ...said.flatMap(({ block }) => (block?.outcome === outcome ? block.hosts : []))]);
    const met = all.flatMap((one) => (one.outcome === outcome && !left.has(one.host) ? one.host : []));
    const hosts = [...new Set(met)].sort();
    const more = hosts.length > MOST_HOSTS ? counted(hosts.length - MOST_HOSTS, "more host") : [];
    return hosts.length > 0
      ? { outcome, hosts, notice: notice(hosts.slice(0, MOST_HOSTS).concat(more).join(", ")) }
      : [];
  });
}

/** What the harness refused, left out or chose, with the scenarios that it is true of. It has no bearing on the verdict. */
export function remarksOn(traces: { scenario: { id: string }; contact: Contact }[]): string[] {
  const declined = listed([...new Set(traces.flatMap(({ contact }) => contact.declined))]);
  const refusal = `acp-check did not allow ${declined}. It allows only the command or file that it asked for, so what follows an allowed tool was not checked there.`;
  const all = traces.flatMap(({ scenario: { id }, contact }) =>
    [...(contact.declined.length > 0 ? [refusal] : []), ...contact.remarks].map((text) => ({ text, id })),
  );
  return [...groupBy(all, ({ text }) => text)].map(
    ([text, places]) => `In ${listed([...new Set(places.map(({ id }) => id))])}: ${text}`,
  );
}
