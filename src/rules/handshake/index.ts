import agentInfo from "./agent-info.js";
import negotiation from "./negotiation.js";
import version from "./version.js";

export const handshakeRules = [version, negotiation, agentInfo];
