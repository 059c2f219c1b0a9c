import { ERROR } from "../protocol/jsonrpc.js";
import { type JsonObject, objectsAt } from "../support/json.js";
import { Refusal } from "./peer.js";

/** `error` answers with a JSON-RPC error, and `unoffered` with an option id that the agent never offered. */
export type PermissionAnswer = "allow" | "reject" | "error" | "unoffered" | "cancelled";

/** Chooses by kind. The `*_always` kinds are never chosen, because an agent may store them. */
function optionFor(params: JsonObject, answer: "allow" | "reject"): unknown {
  const idOf = (kind: string): unknown => objectsAt(params, "options").find((option) => option.kind === kind)?.optionId;
  return idOf(`${answer}_once`) ?? idOf("reject_once");
}

export function canGive(params: JsonObject, answer: PermissionAnswer): boolean {
  return (answer !== "allow" && answer !== "reject") || optionFor(params, answer) !== undefined;
}

export function permissionResult(params: JsonObject, answer: PermissionAnswer): JsonObject {
  if (answer === "error") throw new Refusal(ERROR.internal, "The permission dialog could not be shown");
  if (answer === "cancelled") return { outcome: { outcome: "cancelled" } };
  const optionId = answer === "unoffered" ? "acp-check-never-offered" : optionFor(params, answer);
  if (optionId === undefined) throw new Refusal(ERROR.internal, "None of the options can be chosen just once");
  return { outcome: { outcome: "selected", optionId } };
}
