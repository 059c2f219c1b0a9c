import type { Rule, RuleInfo } from "../judge/engine/rule.js";
import { authRules } from "./auth/index.js";
import { cancelRules } from "./cancel/index.js";
import { capabilityRules } from "./capability/index.js";
import { clientRules } from "./client/index.js";
import { configRules } from "./config/index.js";
import { desktopRules } from "./desktop/index.js";
import { expectRules } from "./expect/index.js";
import { formRules } from "./form/index.js";
import { handshakeRules } from "./handshake/index.js";
import { jsonrpcRules } from "./jsonrpc/index.js";
import { mcpRules } from "./mcp/index.js";
import { modelRules } from "./model/index.js";
import { permissionRules } from "./permission/index.js";
import { processRules } from "./process/index.js";
import { providerRules } from "./provider/index.js";
import { registryRules } from "./registry/index.js";
import { schemaRules } from "./schema/index.js";
import { sessionRules } from "./session/index.js";
import { snapshotRules } from "./snapshot/index.js";
import { subagentRules } from "./subagent/index.js";
import { terminalRules } from "./terminal/index.js";
import { toolRules } from "./tool/index.js";
import { transportRules } from "./transport/index.js";
import { turnRules } from "./turn/index.js";

/** The rules that judge traces. */
export const RULES: readonly Rule[] = [
  ...transportRules,
  ...jsonrpcRules,
  ...schemaRules,
  ...handshakeRules,
  ...authRules,
  ...sessionRules,
  ...turnRules,
  ...providerRules,
  ...modelRules,
  ...cancelRules,
  ...toolRules,
  ...permissionRules,
  ...terminalRules,
  ...formRules,
  ...configRules,
  ...capabilityRules,
  ...mcpRules,
  ...subagentRules,
  ...processRules,
  ...desktopRules,
  ...clientRules,
  ...expectRules,
  ...snapshotRules,
];

export const ALL_RULES: readonly RuleInfo[] = [...RULES, ...registryRules];
