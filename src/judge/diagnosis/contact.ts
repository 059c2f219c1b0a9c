// What the agent's surroundings saw of it, apart from the requests of its turns.

import type { GatewayOutcome, Observation } from "../../trace/events.js";

export interface Contact {
  /** Routes of the scripted model that it has no answer for. */
  unservedRoutes: string[];
  sideCalls: number;
  hosts: { host: string; outcome: GatewayOutcome }[];
  /** The agent seems to have reached a model past the gateway. */
  elsewhere?: { address?: string };
  /** It failed in a new HOME, and these are the user's files that it may have missed. */
  newHome?: { paths: string[]; isSure: boolean };
}

const MOST_KEPT = { routes: 10, hosts: 100 };

export const noContact = (): Contact => ({ unservedRoutes: [], sideCalls: 0, hosts: [] });

export function addContact(contact: Contact, event: Observation): void {
  const { unservedRoutes: routes, hosts } = contact;
  if (event.event === "model-unserved" && routes.length < MOST_KEPT.routes && !routes.includes(event.route))
    routes.push(event.route);
  else if (event.event === "model-request" && event.script === undefined) contact.sideCalls++;
  else if (event.event === "gateway" && hosts.length < MOST_KEPT.hosts) hosts.push(event);
  else if (event.event === "model-elsewhere") contact.elsewhere = event;
  else if (event.event === "new-home") contact.newHome = event;
}

/** A connection may also end unused, so a host that sent any request did not distrust us. */
export function hostsThatWere(wanted: GatewayOutcome, ...contacts: Contact[]): string[] {
  const all = contacts.flatMap(({ hosts }) => hosts);
  const heard = new Set(all.filter(({ outcome }) => outcome !== "untrusted").map(({ host }) => host));
  const hosts = all.filter(({ host, outcome }) => outcome === wanted && (wanted !== "untrusted" || !heard.has(host)));
  return [...new Set(hosts.map(({ host }) => host))].sort();
}
