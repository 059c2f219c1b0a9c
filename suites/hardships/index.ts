import { serverHardships } from "./mcp.js";
import { modelHardships, offline, outage } from "./model.js";
import { desertions, noKey, stored } from "./process.js";
import { commandHardships, permissionHardships } from "./tools.js";

export const hardships = [
  outage,
  offline,
  modelHardships,
  desertions,
  commandHardships,
  permissionHardships,
  serverHardships,
  noKey,
  stored,
];
