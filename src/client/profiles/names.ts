export const CLIENT_NAMES = ["desktop", "zed", "jetbrains", "codecompanion", "acpx"] as const;

/** A client that acp-check can play. */
export type ClientName = (typeof CLIENT_NAMES)[number];

/** The clients that a run plays. */
export type ClientChoice = ClientName | "all" | (ClientName | "all")[];

/** Always in the same order, however they were given. */
export function clientsIn(choice: ClientChoice = "desktop"): ClientName[] {
  const chosen = [choice].flat();
  return CLIENT_NAMES.filter((name) => chosen.includes(name) || chosen.includes("all"));
}

const LABEL = new RegExp(`@(${CLIENT_NAMES.join("|")})$`);

/** Tells a scenario that was played as another client from the same one in Desktop. */
export const asClient = (id: string, client: ClientName = "desktop"): string =>
  client === "desktop" ? id : `${id}@${client}`;

export const withoutClient = (label: string): string => label.replace(LABEL, "");

export const clientInLabel = (label: string): ClientName => (LABEL.exec(label)?.[1] ?? "desktop") as ClientName;
