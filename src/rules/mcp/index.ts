import accepted from "./accepted.js";
import brokenServer from "./broken-server.js";
import connects from "./connects.js";
import credentials from "./credentials.js";
import isolation from "./isolation.js";
import secrets from "./secrets.js";
import tool from "./tool.js";

export const mcpRules = [connects, accepted, credentials, tool, isolation, brokenServer, secrets];
