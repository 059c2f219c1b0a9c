import { isOn } from "../../protocol/accessors.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { type JsonObject, stringAt } from "../../support/json.js";
import { Refusal } from "../peer.js";
import { type ChosenOption, type PermissionAnswer, permissionResult } from "../permissions.js";
import type { ClientProfile } from "../profiles/profile.js";
import type { WorkspaceFiles } from "./files.js";
import { type FormAnswer, formResult } from "./forms.js";
import type { Terminals } from "./terminals.js";

/** What the client knows of the session that a request names, and what its user says. */
export interface Asked {
  cwd: string;
  turn: "running" | "cancelled" | "none";
  /** A permission request is about a call that has had no title. */
  isUntitled: boolean;
  decide(): Promise<PermissionAnswer | ChosenOption>;
  fillIn(): Promise<FormAnswer>;
  mayRun(): boolean;
}

export interface Services {
  client: ClientProfile;
  offered: unknown;
  files: WorkspaceFiles;
  terminals: Terminals;
}

type Service = (services: Services, params: JsonObject, asked: Asked) => Promise<Result> | Result;
type Result = JsonObject | null;

const silence = (): Promise<never> => new Promise(() => {});

/** New work, which a client may refuse once its turn is stopped. */
const work =
  (service: Service): Service =>
  (services, params, asked) => {
    const { afterCancel } = services.client;
    if (afterCancel && asked.turn === "cancelled") throw new Refusal(afterCancel);
    return service(services, params, asked);
  };

const createTerminal: Service = ({ terminals }, params, { cwd, mayRun }) => {
  if (mayRun()) return terminals.create(params, cwd);
  throw new Refusal({ code: ERROR.internal, message: "acp-check runs only the command that it asked for" });
};

/** By method, the capability that offers it and what serves it. */
const OFFERED = new Map<string, [capability: string, Service]>([
  ["fs/read_text_file", ["fs.readTextFile", work(({ files }, params) => files.read(params))]],
  ["fs/write_text_file", ["fs.writeTextFile", work(({ files }, params) => files.write(params))]],
  ["terminal/create", ["terminal", work(createTerminal)]],
  ["terminal/output", ["terminal", ({ terminals }, params) => terminals.output(params)]],
  ["terminal/wait_for_exit", ["terminal", ({ terminals }, params) => terminals.waitForExit(params)]],
  ["terminal/kill", ["terminal", ({ terminals }, params) => terminals.kill(params)]],
  ["terminal/release", ["terminal", ({ terminals }, params) => terminals.release(params)]],
]);

async function askPermission(client: ClientProfile, params: JsonObject, asked: Asked): Promise<Result> {
  if (client.untitledPermission && asked.isUntitled) throw new Refusal(client.untitledPermission);
  if (client.drops["permission-outside-turn"] && asked.turn === "none") return silence();
  return permissionResult(params, await asked.decide(), client.hidesOptions);
}

/** Answers one request of the agent, serving only what was offered in `initialize`. */
export async function serve(services: Services, method: string, params: JsonObject, asked: Asked): Promise<Result> {
  const { client, offered } = services;
  if (method === "session/request_permission") return askPermission(client, params, asked);
  if (
    method === "elicitation/create" &&
    isOn(offered, `elicitation.${stringAt(params, "mode") === "url" ? "url" : "form"}`)
  )
    return formResult(params, await asked.fillIn());
  const [capability, service] = OFFERED.get(method) ?? [];
  if (capability && service && isOn(offered, capability)) return service(services, params, asked);
  if (!client.unknownMethod) return silence();
  throw new Refusal(client.unknownMethod(method));
}
