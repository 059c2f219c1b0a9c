// Which scenarios a run plays as which client, and in which version.

import { PROFILES, titlesOf } from "../client/profiles/index.js";
import { CLIENT_NAMES, type ClientName, clientsIn } from "../client/profiles/names.js";
import { offersTerminal } from "../client/profiles/profile.js";
import type { ScenarioInfo } from "../drive/scenario-info.js";
import { type ProtocolVersion, versionsIn } from "../protocol/versions.js";
import { UsageError } from "../support/errors.js";
import { listed } from "../support/text.js";
import type { CheckOptions } from "./options.js";

type Choice = Pick<CheckOptions, "client" | "protocol" | "only">;

/** One client in one version of the protocol. */
export interface Role {
  client: ClientName;
  version: ProtocolVersion;
}

export interface Part<Scenario> extends Role {
  scenarios: Scenario[];
  /** The run's other clients that leave a scenario to this one. */
  standsFor(scenario: Scenario): ClientName[];
}

/** Only Desktop is known to offer v2. */
const versionsOf = (client: ClientName, { protocol }: Choice): readonly ProtocolVersion[] =>
  versionsIn(client === "desktop" ? protocol : 1);

export function rolesIn(choice: Choice): Role[] {
  const { protocol = 1 } = choice;
  const clients = clientsIn(choice.client);
  const others = clients.filter((name) => name !== "desktop");
  if (others.length > 0 && (protocol === 2 || (protocol === "both" && others.length === clients.length)))
    throw new UsageError(
      `${listed(titlesOf(others))} ${others.length > 1 ? "are" : "is"} played only in protocol v1, so --protocol ${protocol} does not go with that. --protocol both plays v2 as Desktop, if that is among the clients.`,
    );
  return clients.flatMap((client) => versionsOf(client, choice).map((version) => ({ client, version })));
}

/** The clients that a scenario makes sense for. */
export const clientsOf = ({ client, isFor }: ScenarioInfo): ClientName[] =>
  client ? clientsIn(client) : CLIENT_NAMES.filter((name) => isFor?.(PROFILES[name]) ?? true);

/** The run's first client plays all that it can. The others play what they were named for, or may fare otherwise in. */
function playersOf(scenario: ScenarioInfo, choice: Choice): ClientName[] {
  const { client, isFor, isUsers, variesWith } = scenario;
  if (client) return clientsOf(scenario);
  const chosen = clientsIn(choice.client).filter((name) => clientsOf(scenario).includes(name));
  if (isFor || isUsers || choice.only?.length || variesWith === "client") return chosen;
  const [first = "desktop"] = chosen;
  return chosen.filter(
    (name) => name === first || (variesWith === "terminal" && [PROFILES[name], PROFILES[first]].some(offersTerminal)),
  );
}

export function partsOf<Scenario extends ScenarioInfo>(
  scenarios: readonly Scenario[],
  choice: Choice,
): Part<Scenario>[] {
  const chosen = new Set(rolesIn(choice).map(({ client }) => client));
  const leftTo =
    (client: ClientName) =>
    (scenario: Scenario): ClientName[] => {
      const players = playersOf(scenario, choice);
      return client === players[0]
        ? clientsOf(scenario).filter((name) => chosen.has(name) && !players.includes(name))
        : [];
    };
  return CLIENT_NAMES.flatMap((client) =>
    versionsOf(client, choice).map((version) => ({
      client,
      version,
      scenarios: scenarios.filter(
        (scenario) => (scenario.protocolVersion ?? version) === version && playersOf(scenario, choice).includes(client),
      ),
      standsFor: version === 1 ? leftTo(client) : () => [],
    })),
  ).filter((part) => part.scenarios.length > 0);
}

/** For one conversation, which may be paid for. */
export function checkOneClient({ client }: Pick<Choice, "client">, what: string): void {
  if (clientsIn(client).length > 1)
    throw new UsageError(`${what} is with one client. Name just one of ${CLIENT_NAMES.join(", ")}.`);
}
