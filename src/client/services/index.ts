import { isOn } from "../../protocol/accessors.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import type { JsonObject } from "../../support/json.js";
import { Refusal } from "../peer.js";
import { type PermissionAnswer, permissionResult } from "../permissions.js";
import type { WorkspaceFiles } from "./files.js";

export interface Services {
  offered: unknown;
  files: WorkspaceFiles;
  decide(request: JsonObject): Promise<PermissionAnswer>;
}

/** Answers one request of the agent, serving only what was offered in `initialize`. */
export async function serve(
  { offered, files, decide }: Services,
  method: string,
  params: JsonObject,
): Promise<JsonObject> {
  if (method === "session/request_permission") return permissionResult(params, await decide(params));
  if (method === "fs/read_text_file" && isOn(offered, "fs.readTextFile")) return files.read(params);
  if (method === "fs/write_text_file" && isOn(offered, "fs.writeTextFile")) return files.write(params);
  // Nobody is there to fill in a form, and accepting one could approve something.
  if (method === "elicitation/create" && params.mode !== "url" && isOn(offered, "elicitation.form"))
    return { action: "decline" };
  throw new Refusal(ERROR.methodNotFound, "Method not found");
}
