import { choicesOf, modeIdsOf, modeOptionOf } from "../../protocol/accessors.js";
import type { ObservedSession } from "../../session/types.js";
import { type JsonObject, objectsAt } from "../../support/json.js";

/** The modes of a session, if there is a choice of them that no config option offers. */
export function modesWithoutOption({ settings }: ObservedSession): string[] {
  const modes = modeIdsOf(settings.modes);
  const offersThem = (option: JsonObject): boolean => modes.every((mode) => choicesOf(option).includes(mode));
  return modes.length <= 1 || modeOptionOf(settings) || objectsAt(settings, "configOptions").some(offersThem)
    ? []
    : modes;
}
