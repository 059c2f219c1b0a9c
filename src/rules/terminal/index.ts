import command from "./command.js";
import released from "./released.js";

export const terminalRules = [command, released];
