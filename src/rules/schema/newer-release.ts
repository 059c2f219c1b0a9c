// An agent may be built on a later release of the protocol than the one that judges it.
import { schemaRelease } from "../../support/package.js";

/** Ends a finding about something that the schema does not have. */
export const NEWER_MAY_DEFINE = `That is by ${schemaRelease()}; a newer release may define it.`;

/** Ends one about something that only the unstable schema has. */
export const NEWER_MAY_SETTLE = `That is by ${schemaRelease()}; it may be stable in a newer release.`;

/** Ends one about a value or a gap that the schema forbids. */
export const NEWER_MAY_ALLOW = `That is by ${schemaRelease()}; a newer release may allow it.`;

/** Advice that holds only if the schema is up to date. */
export const unlessNewer = (fix: string): string =>
  `${fix} If it comes from a newer release of the protocol, leave it and update acp-check.`;
