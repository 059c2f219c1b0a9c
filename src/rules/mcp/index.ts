import accepted from "./accepted.js";
import brokenServer from "./broken-server.js";
import cancel from "./cancel.js";
import connects from "./connects.js";
import credentials from "./credentials.js";
import isolation from "./isolation.js";
import secrets from "./secrets.js";
import tool from "./tool.js";
import toolError from "./tool-error.js";
import toolList from "./tool-list.js";

export const mcpRules = [
  connects,
  accepted,
  credentials,
  tool,
  toolList,
  toolError,
  cancel,
  isolation,
  brokenServer,
  secrets,
];
