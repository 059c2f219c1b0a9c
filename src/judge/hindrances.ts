// What the gateway and the new HOME kept from an agent, and how to give it that.

import type { Conversation } from "../conversation/types.js";
import { SETUP_METHODS } from "../protocol/methods.js";
import { counted, lineFor, listed } from "../support/text.js";
import { type Contact, hostsThatWere } from "./contact.js";

const MOST_HOSTS = 20;

export const TRUST_GATEWAY = "Have its HTTP client trust the roots in the file that SSL_CERT_FILE names";

/** A failure that follows may be our doing. */
export function wasHindered(contact: Contact): boolean {
  const isBlocked = (["refused", "untrusted"] as const).some((outcome) => hostsThatWere(outcome, contact).length > 0);
  return isBlocked || Boolean(contact.newHome?.paths.length);
}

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
  const [refused = [], untrusted = []] = (["refused", "untrusted"] as const).map((outcome) =>
    hostsThatWere(outcome, ...contacts),
  );
  const named = (hosts: string[]): string =>
    [
      ...hosts.slice(0, MOST_HOSTS),
      ...(hosts.length > MOST_HOSTS ? [counted(hosts.length - MOST_HOSTS, "more host")] : []),
    ].join(", ");
  return [
    refused.length > 0 &&
      `The gateway refused the agent's requests to ${named(refused)}. If it needs one, add --allow-host <host>.`,
    untrusted.length > 0 &&
      `A client of the agent left on seeing the gateway's certificate for ${named(untrusted)}, and sent nothing there. ${TRUST_GATEWAY}, if it needs that host.`,
  ].filter((notice) => notice !== false);
}
