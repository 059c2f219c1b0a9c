import { argumentHardships } from "./arguments.js";
import { oddServer, serverHardships } from "./mcp.js";
import { modelHardships, offline, outage, proxyHardships } from "./model.js";
import { desertions, noKey, stored } from "./process.js";
import { promptHardships } from "./prompts.js";
import { sessionHardships } from "./sessions.js";
import { summaryHardships } from "./summaries.js";
import { commandHardships, permissionHardships } from "./tools.js";

export const hardships = [
  outage,
  offline,
  modelHardships,
  desertions,
  commandHardships,
  permissionHardships,
  serverHardships,
  sessionHardships,
  summaryHardships,
  oddServer,
  argumentHardships,
  promptHardships,
  proxyHardships,
  noKey,
  stored,
];
