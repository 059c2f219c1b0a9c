import agentInfo from "./agent-info.js";
import negotiation from "./negotiation.js";
import order from "./order.js";
import version from "./version.js";

export const handshakeRules = [version, negotiation, agentInfo, order];
