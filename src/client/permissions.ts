import { ERROR } from "../protocol/jsonrpc.js";
import { type JsonObject, objectsAt } from "../support/json.js";
import { Refusal } from "./peer.js";

/**
 * `error` answers with a JSON-RPC error, and `unoffered` with an option id that the agent never offered.
 * `custom` is an outcome of the client's own, which only v2 allows.
 * An agent may store the two `always` answers for good.
 */
export type PermissionAnswer =
  "allow" | "reject" | "allow-always" | "reject-always" | "error" | "unoffered" | "cancelled" | "custom";

/** @internal One of the options that a request offers. */
export interface ChosenOption {
  optionId: unknown;
}

/** The kinds of option that give each answer, best first. */
const KINDS: Partial<Record<PermissionAnswer, string[]>> = {
  allow: ["allow_once", "reject_once"],
  reject: ["reject_once"],
  "allow-always": ["allow_always", "allow_once", "reject_once"],
  "reject-always": ["reject_always", "reject_once"],
};

function optionFor(params: JsonObject, answer: PermissionAnswer, hidden: unknown[]): unknown {
  const options = objectsAt(params, "options").filter(({ kind }) => !hidden.includes(kind));
  return KINDS[answer]?.flatMap((kind) => options.filter((option) => option.kind === kind))[0]?.optionId;
}

/** The answer that chooses an option of this kind. */
export const answerFor = (kind: unknown): PermissionAnswer | undefined =>
  (Object.keys(KINDS) as PermissionAnswer[]).find((answer) => KINDS[answer]?.[0] === kind);

export const allows = (answer: string): boolean => answer.startsWith("allow");

/** `hidden` are the kinds of option that the user is not shown. */
export function canGive(params: JsonObject, answer: PermissionAnswer, hidden: string[] = []): boolean {
  return !KINDS[answer] || optionFor(params, answer, hidden) !== undefined;
}

export function permissionResult(
  params: JsonObject,
  answer: PermissionAnswer | ChosenOption,
  hidden: string[] = [],
): JsonObject {
  if (typeof answer === "object") return { outcome: { outcome: "selected", ...answer } };
  if (answer === "error")
    throw new Refusal({ code: ERROR.internal, message: "The permission dialog could not be shown" });
  if (answer === "cancelled") return { outcome: { outcome: "cancelled" } };
  if (answer === "custom") return { outcome: { outcome: "_acp-check-custom" } };
  const optionId = answer === "unoffered" ? "acp-check-never-offered" : optionFor(params, answer, hidden);
  if (optionId === undefined)
    throw new Refusal({ code: ERROR.internal, message: "None of the options can be chosen just once" });
  return { outcome: { outcome: "selected", optionId } };
}
