// What an agent offers a client.
import { choicesOf, optionIdOf } from "../../protocol/accessors.js";
import { agentInfoIn, authMethodIdOf } from "../../protocol/handshake.js";
import { asString, dig, isObject, type JsonObject, objectOr, objectsAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { Facts } from "../snapshot/facts.js";
import { clauses } from "./line.js";

/** Past this, a list of choices is a catalogue, and only its values are kept. */
const MOST_DESCRIBED = 12;
const MOST_KEPT = 200;

const word = (value: unknown): string => clip(typeof value === "boolean" ? String(value) : asString(value), 100);

const named = ({ name, description }: JsonObject): string =>
  clauses([name !== undefined && `“${word(name)}”`, Boolean(description) && "described"], ", ");

export function offersOf(initialized: JsonObject, opened: JsonObject | undefined): Record<string, Facts> {
  const { modes } = opened ?? {};
  const info = objectOr(agentInfoIn(initialized));
  return withoutEmpty({
    name: clauses([word(info.name), info.title !== undefined && `“${word(info.title)}”`], " "),
    capabilities: switchesIn(initialized.agentCapabilities ?? initialized.capabilities).sort(),
    login: byId(objectsAt(initialized, "authMethods"), authMethodIdOf, (method) =>
      clauses([named(method), word(method.type)], ", "),
    ),
    options: byId(objectsAt(opened, "configOptions"), optionIdOf, optionFacts),
    modes: withoutEmpty({
      "starts as": word(dig(modes, "currentModeId")),
      choices: byId(objectsAt(modes, "availableModes"), ({ id }) => id, named),
    }),
  });
}

function optionFacts(option: JsonObject): Facts {
  const choices = objectsAt(option, "options").flatMap((entry) =>
    "options" in entry ? objectsAt(entry, "options") : [entry],
  );
  return withoutEmpty({
    is: clauses([named(option), word(option.type), "category" in option && `category ${word(option.category)}`], ", "),
    "starts as": word(option.currentValue),
    choices:
      choices.length > MOST_DESCRIBED
        ? choicesOf(option).map(word).sort().slice(0, MOST_KEPT)
        : byId(choices, ({ value }) => value, named),
  });
}

/** The dotted paths of what is on. The values under `_meta` are the agent's own, and may hold its version. */
function switchesIn(value: unknown, path: string[] = []): string[] {
  const inner = isObject(value) && path.length < 4 && path.at(-2) !== "_meta" ? Object.entries(value) : [];
  const isOn = Boolean(value) && path.length > 0;
  const on = inner.slice(0, MOST_KEPT).flatMap(([key, one]) => switchesIn(one, [...path, clip(key, 60)]));
  return on.length > 0 || !isOn || inner.length > 0 ? on : [path.join(".")];
}

function byId(all: JsonObject[], idOf: (one: JsonObject) => unknown, factsOf: (one: JsonObject) => Facts): Facts {
  return Object.fromEntries(all.slice(0, MOST_KEPT).map((one) => [word(idOf(one)), factsOf(one)]));
}

export function withoutEmpty(facts: Record<string, Facts | undefined>): Record<string, Facts> {
  const isEmpty = (value: Facts): boolean =>
    value === "" || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(
    Object.entries(facts).filter((entry): entry is [string, Facts] => entry[1] !== undefined && !isEmpty(entry[1])),
  );
}
