import accepted from "./accepted.js";
import brokenServer from "./broken-server.js";
import connects from "./connects.js";
import secrets from "./secrets.js";

export const mcpRules = [connects, accepted, brokenServer, secrets];
