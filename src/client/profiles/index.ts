import { dig, type JsonObject, stringAt } from "../../support/json.js";
import { ACPX } from "./acpx.js";
import { CODECOMPANION } from "./codecompanion.js";
import { DESKTOP } from "./desktop.js";
import { JETBRAINS } from "./jetbrains.js";
import type { ClientName } from "./names.js";
import type { ClientProfile } from "./profile.js";
import { ZED } from "./zed.js";

export const PROFILES: Record<ClientName, ClientProfile> = {
  desktop: DESKTOP,
  zed: ZED,
  jetbrains: JETBRAINS,
  codecompanion: CODECOMPANION,
  acpx: ACPX,
};

export const titlesOf = (clients: readonly ClientName[]): string[] => clients.map((name) => PROFILES[name].title);

/** The client that sent this `initialize`. Some leave their name out, and are known by their envelope. */
export function profileOfSender(message: JsonObject): ClientProfile | undefined {
  const name = stringAt(dig(message, "params", "clientInfo") ?? dig(message, "params", "info"), "name") ?? "";
  return Object.values(PROFILES).find(
    ({ knownAs, envelope }) => knownAs.test(name) || (envelope !== undefined && envelope.request === message.type),
  );
}
