import type { RuleContext } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import type { ClientRequest } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";

/** A rule on `authenticate` does not apply to an agent that offers a client like Desktop no way to log in. */
export function needAuthMethod(
  notApplicable: RuleContext["notApplicable"],
  { method, result, connection }: ClientRequest,
): void {
  const isPlainHandshake =
    method === "initialize" &&
    result?.protocolVersion === connection.version &&
    (connection.version === 2 || isOn(connection.offered, "fs"));
  if (isPlainHandshake && objectsAt(result, "authMethods").length === 0)
    notApplicable("the agent offers no auth method");
}
