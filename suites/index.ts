import type { Scenario } from "../src/index.js";
import { cancel } from "./cancel.js";
import { capability } from "./capability.js";
import { config } from "./config.js";
import { desktop } from "./desktop.js";
import { handshake, logout } from "./handshake.js";
import { jsonrpc } from "./jsonrpc.js";
import { mcp } from "./mcp.js";
import { shutdown } from "./process.js";
import { session } from "./session.js";
import { stop } from "./stop.js";
import { tool } from "./tool.js";
import { turn } from "./turn.js";

/** In the order in which they start. Cancellation comes late, so that its measurements hold up little else. */
export const SCENARIOS: readonly Scenario[] = [
  ...turn,
  ...mcp,
  ...stop,
  ...handshake,
  ...session,
  ...config,
  ...capability,
  ...jsonrpc,
  ...tool,
  ...desktop,
  shutdown,
  ...cancel,
  logout,
];
