import type { Scenario } from "../src/scripting.js";
import { cancel } from "./cancel.js";
import { capability } from "./capability.js";
import { clients } from "./clients/index.js";
import { config } from "./config.js";
import { corners } from "./corners/index.js";
import { withCost } from "./costs.js";
import { desktop } from "./desktop.js";
import { files } from "./files.js";
import { forms } from "./forms.js";
import { handshake, logout } from "./handshake.js";
import { jsonrpc } from "./jsonrpc.js";
import { longSession } from "./long-session.js";
import { mcp } from "./mcp.js";
import { withPacing } from "./pacing.js";
import { shutdown } from "./process.js";
import { session } from "./session.js";
import { settings } from "./settings.js";
import { stop } from "./stop.js";
import { subagent } from "./subagent.js";
import { sweep } from "./sweep.js";
import { tool } from "./tool.js";
import { turn } from "./turn.js";
import { onlyInV2 } from "./v2/index.js";
import { withVariance } from "./variance.js";
import { flags } from "./variations.js";

const REST = [
  ...turn,
  ...mcp,
  ...handshake,
  ...capability,
  ...stop,
  ...session,
  longSession,
  ...config,
  flags,
  ...jsonrpc,
  ...tool,
  ...files,
  forms,
  ...corners,
  ...desktop,
  ...clients,
  ...cancel,
  ...subagent,
  ...onlyInV2,
  shutdown,
];
const [first, ...others] = [undefined, "shared", "last"].flatMap((sharing) =>
  REST.filter(({ process }) => process === sharing),
);

/** In the order of the report. A plain turn starts first, and shows what the agent can do; `pacing.ts` orders the rest. */
export const SCENARIOS: readonly Scenario[] = [first as Scenario, sweep, settings, ...others, logout]
  .map(withCost)
  .map(withPacing)
  .map(withVariance);
