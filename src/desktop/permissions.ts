import { ERROR } from "../protocol/jsonrpc.js";
import { type JsonObject, objectsAt } from "../support/json.js";
import { Refusal } from "./peer.js";

/** `error` answers with a JSON-RPC error, and `unoffered` with an option id that the agent never offered. */
export type PermissionAnswer = "allow" | "reject" | "error" | "unoffered" | "cancelled";

/** Chooses by kind. The `*_always` kinds are never chosen, because an agent may store them. */
export function permissionResult(params: JsonObject, answer: PermissionAnswer): JsonObject {
  if (answer === "error") throw new Refusal(ERROR.internal, "The permission dialog could not be shown");
  if (answer === "unoffered") return { outcome: { outcome: "selected", optionId: "acp-check-never-offered" } };
  const idOf = (kind: string): unknown => objectsAt(params, "options").find((option) => option.kind === kind)?.optionId;
  const optionId = answer === "cancelled" ? undefined : (idOf(`${answer}_once`) ?? idOf("reject_once"));
  return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
}
