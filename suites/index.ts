import type { Scenario } from "../src/scripting.js";
import { cancel } from "./cancel.js";
import { capability } from "./capability.js";
import { config } from "./config.js";
import { desktop } from "./desktop.js";
import { files } from "./files.js";
import { handshake, logout } from "./handshake.js";
import { jsonrpc } from "./jsonrpc.js";
import { mcp } from "./mcp.js";
import { shutdown } from "./process.js";
import { session } from "./session.js";
import { settings } from "./settings.js";
import { stop } from "./stop.js";
import { sweep } from "./sweep.js";
import { tool } from "./tool.js";
import { turn } from "./turn.js";

const ALL = [
  ...turn,
  // The longest, so it starts early.
  sweep,
  ...mcp,
  ...handshake,
  ...capability,
  ...stop,
  ...session,
  settings,
  ...config,
  ...jsonrpc,
  ...tool,
  ...files,
  ...desktop,
  ...cancel,
  shutdown,
];

/** In the order in which they start: those that need a new process, those that pass one on, and those that use one up. */
export const SCENARIOS: readonly Scenario[] = [
  ...[undefined, "shared", "last"].flatMap((sharing) => ALL.filter(({ process }) => process === sharing)),
  logout,
];
