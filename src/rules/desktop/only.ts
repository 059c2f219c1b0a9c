import type { ClientProfile } from "../../client/profiles/profile.js";

export const isDesktop = ({ name }: ClientProfile): boolean => name === "desktop";

/** For a rule that holds in Desktop under an id of this family. */
export const isOtherClient = (client: ClientProfile): boolean => !isDesktop(client);
